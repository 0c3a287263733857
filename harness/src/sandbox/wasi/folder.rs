//! A guest's files. They are shared with other guests until they are written, and then in memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use super::Errno;

/// What one guest may add to what it was given. Removing a file gives nothing back.
const MOST_NEW_BYTES: u64 = 64 << 20;
const MOST_NEW_NAMES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Node {
    Folder,
    /// Its place among the contents.
    File(usize),
}

/// A file that a guest is given.
#[derive(Debug, Clone)]
pub enum Contents {
    InMemory(Arc<Vec<u8>>),
    /// Read as the guest asks, and never written.
    OnDisk {
        path: Arc<Path>,
        length: u64,
    },
}

impl Contents {
    pub fn length(&self) -> u64 {
        match self {
            Self::InMemory(bytes) => bytes.len() as u64,
            Self::OnDisk { length, .. } => *length,
        }
    }

    /// Fills `into` from `position`, as far as the file goes. Says how far that was.
    pub fn read_at(&self, position: u64, into: &mut [u8]) -> io::Result<usize> {
        let count = self.length().saturating_sub(position).min(into.len() as u64) as usize;
        match self {
            _ if count == 0 => {}
            Self::InMemory(bytes) => {
                into[..count].copy_from_slice(&bytes[position as usize..][..count]);
            }
            Self::OnDisk { path, .. } => {
                let read = File::open(path).and_then(|mut file| {
                    file.seek(SeekFrom::Start(position))?;
                    file.read_exact(&mut into[..count])
                });
                read.map_err(|it| {
                    io::Error::other(format!("cannot read {}: {it}", path.display()))
                })?;
            }
        }
        Ok(count)
    }
}

/// Paths are relative to the top, which is the empty one.
#[derive(Debug, Clone, Default)]
pub struct Folder {
    /// By the path of the folder that holds it, and its name there.
    nodes: BTreeMap<(String, String), Node>,
    contents: Vec<Contents>,
    new_bytes: u64,
    new_names: usize,
}

fn key(path: &str) -> (String, String) {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    (folder.to_owned(), name.to_owned())
}

impl Folder {
    pub fn holding<'a>(files: impl IntoIterator<Item = (&'a str, Arc<Vec<u8>>)>) -> Self {
        Self::of(files.into_iter().map(|(path, bytes)| (path, Contents::InMemory(bytes))))
    }

    pub fn of<'a>(files: impl IntoIterator<Item = (&'a str, Contents)>) -> Self {
        let mut folder = Self::default();
        for (path, bytes) in files {
            let above = path.match_indices('/').map(|(slash, _)| key(&path[..slash]));
            folder.nodes.extend(above.map(|above| (above, Node::Folder)));
            folder.nodes.insert(key(path), Node::File(folder.contents.len()));
            folder.contents.push(bytes);
        }
        folder
    }

    /// What a guest wrote at `path`.
    pub fn written(&self, path: &str) -> Option<&[u8]> {
        let Ok(Node::File(file)) = self.find(path) else { return None };
        let Contents::InMemory(bytes) = &self.contents[file] else { return None };
        Some(bytes)
    }

    pub(super) fn find(&self, path: &str) -> Result<Node, Errno> {
        let top = path.is_empty().then_some(Node::Folder);
        top.or_else(|| self.nodes.get(&key(path)).copied()).ok_or(Errno::NotFound)
    }

    /// In the order of their names.
    pub(super) fn entries<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a str, Node)> {
        let onwards = self.nodes.range((path.to_owned(), String::new())..);
        let inside = onwards.take_while(move |((folder, _), _)| folder == path);
        inside.map(|((_, name), node)| (name.as_str(), *node))
    }

    pub(super) fn create(&mut self, path: &str, is_folder: bool) -> Result<Node, Errno> {
        if self.find(path).is_ok() {
            return Err(Errno::Exists);
        }
        self.check_parent(path)?;
        if self.new_names == MOST_NEW_NAMES {
            return Err(Errno::NoSpace);
        }
        self.new_names += 1;
        let node = if is_folder { Node::Folder } else { Node::File(self.contents.len()) };
        self.contents.extend((!is_folder).then(|| Contents::InMemory(Arc::default())));
        self.nodes.insert(key(path), node);
        Ok(node)
    }

    fn check_parent(&self, path: &str) -> Result<(), Errno> {
        (self.find(&key(path).0)? == Node::Folder).then_some(()).ok_or(Errno::NotFolder)
    }

    pub(super) fn remove(&mut self, path: &str, is_folder: bool) -> Result<(), Errno> {
        match (self.find(path)?, is_folder) {
            (Node::Folder, false) => Err(Errno::IsFolder),
            (Node::File(_), true) => Err(Errno::NotFolder),
            _ if self.entries(path).next().is_some() => Err(Errno::NotEmpty),
            _ => self.nodes.remove(&key(path)).map(drop).ok_or(Errno::Invalid),
        }
    }

    /// Of a file or an empty folder.
    pub(super) fn rename(&mut self, from: &str, to: &str) -> Result<(), Errno> {
        let node = self.find(from)?;
        self.check_parent(to)?;
        if to.is_empty() || to.starts_with(&format!("{from}/")) {
            return Err(Errno::Invalid);
        } else if self.entries(from).next().is_some() {
            return Err(Errno::Unsupported);
        } else if from != to && self.find(to).is_ok() {
            self.remove(to, node == Node::Folder)?;
        }
        self.remove(from, node == Node::Folder)?;
        self.nodes.insert(key(to), node);
        Ok(())
    }

    pub(super) fn contents(&self, file: usize) -> &Contents {
        &self.contents[file]
    }

    /// A file to change, at least `length` long, and how many bytes had to be made for that.
    pub(super) fn edit(&mut self, file: usize, length: u64) -> Result<(&mut Vec<u8>, u64), Errno> {
        let Contents::InMemory(contents) = &mut self.contents[file] else {
            return Err(Errno::ReadOnly);
        };
        let old = contents.len() as u64;
        // The world that this guest's was cloned from holds each given file, so this repeats.
        let copied = if Arc::strong_count(contents) > 1 { old } else { 0 };
        let made = length.saturating_sub(old).saturating_add(copied);
        if made > MOST_NEW_BYTES - self.new_bytes {
            return Err(Errno::NoSpace);
        }
        self.new_bytes += made;
        let contents = Arc::make_mut(contents);
        contents.resize(length.max(old) as usize, 0);
        Ok((contents, made))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guest_changes_only_its_own_copy_and_within_limits() {
        let given = Folder::holding([("data/a.txt", Arc::new(b"one".to_vec()))]);
        let mut own = given.clone();
        own.edit(0, 4).unwrap().0[3] = b'!';
        own.rename("data/a.txt", "b").unwrap();
        assert_eq!(given.written("data/a.txt").unwrap(), b"one");
        assert_eq!(own.written("b").unwrap(), b"one!");
        assert_eq!(Vec::from_iter(own.entries("")), [("b", Node::File(0)), ("data", Node::Folder)]);
        assert_eq!(own.create("b/c", false), Err(Errno::NotFolder));
        assert_eq!(own.rename("data", "data/inside"), Err(Errno::Invalid));
        assert_eq!(own.edit(0, u64::MAX).err(), Some(Errno::NoSpace));
        let made = (0..).take_while(|n| own.create(&format!("data/{n}"), false).is_ok());
        assert_eq!(made.count(), MOST_NEW_NAMES);
        assert_eq!(own.remove("data", true), Err(Errno::NotEmpty));
    }
}
