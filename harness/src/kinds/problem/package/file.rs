//! A file of test data. It stays on disk, and is read in pieces whenever it is needed.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::digest::hash;
use crate::base::input::{InputError, decode};
use crate::sandbox::Contents;

pub const PIECE: usize = 64 << 10;

#[derive(Debug, Clone)]
pub struct DataFile {
    pub contents: Contents,
    pub hash: String,
}

impl DataFile {
    /// Text saved on Windows is mended, and then has to be held in memory, once for the class.
    pub fn open_text(path: &Path) -> Result<Self, InputError> {
        let mended = || -> io::Result<Option<String>> {
            let mut start = Vec::new();
            BufReader::new(File::open(path)?).take(1 << 20).read_until(b'\n', &mut start)?;
            if encoding_rs::Encoding::for_bom(&start).is_none() && !start.ends_with(b"\r\n") {
                return Ok(None);
            }
            Ok(Some(decode(&fs::read(path)?).replace("\r\n", "\n")))
        };
        match mended().map_err(|error| InputError::unreadable(path, &error))? {
            Some(text) => Ok(Self::holding(text.into_bytes())),
            None => Self::open(path),
        }
    }

    pub fn open(path: &Path) -> Result<Self, InputError> {
        let mut hasher = blake3::Hasher::new();
        let read = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
        read.map_err(|error| InputError::unreadable(path, &error))?;
        let contents = Contents::OnDisk { path: path.into(), length: hasher.count() };
        Ok(Self { contents, hash: hasher.finalize().to_string() })
    }

    pub fn holding(bytes: Vec<u8>) -> Self {
        Self { hash: hash(&bytes), contents: Contents::InMemory(Arc::new(bytes)) }
    }

    pub fn reader(&self) -> Reader {
        Reader { contents: self.contents.clone(), position: 0 }
    }

    /// Up to `length` bytes, from `position`.
    pub fn part(&self, position: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes =
            vec![0; length.min(self.contents.length().saturating_sub(position)) as usize];
        self.contents.read_at(position, &mut bytes)?;
        Ok(bytes)
    }
}

pub struct Reader {
    contents: Contents,
    position: u64,
}

impl Read for Reader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.contents.read_at(self.position, into)?;
        self.position += count as u64;
        Ok(count)
    }
}

/// What a folder holds, by name, less what the format says to pass over. A missing one is empty.
pub fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>, InputError> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = folder.read_dir().and_then(|list| list.collect::<io::Result<Vec<_>>>());
    let listed = listed.map_err(|error| InputError::unreadable(folder, &error))?;
    let named = listed.iter().map(|it| (it.file_name().to_string_lossy().into_owned(), it.path()));
    let is_kept = |name: &str| !name.starts_with(['.', '-']) && name != "__MACOSX";
    let mut entries = Vec::from_iter(named.filter(|(name, _)| is_kept(name)));
    entries.sort();
    Ok(entries)
}

/// Every file below `folder`, by its path from there.
pub fn files_below(folder: &Path) -> Result<Vec<(String, PathBuf)>, InputError> {
    let (mut files, mut waiting) = (Vec::new(), entries(folder)?);
    while let Some((name, path)) = waiting.pop() {
        check_depth(&name, &path)?;
        if path.is_dir() {
            let inside = entries(&path)?.into_iter();
            waiting.extend(inside.map(|(own, path)| (format!("{name}/{own}"), path)));
        } else {
            files.push((name, path));
        }
    }
    files.sort();
    Ok(files)
}

pub fn check_depth(name: &str, path: &Path) -> Result<(), InputError> {
    if name.matches('/').count() < 10 {
        return Ok(());
    }
    let fix = "look for a link that leads to a folder above it";
    Err(InputError::new(path, None, "is more than 10 folders deep", fix))
}
