//! A guest's open files, and the calls on them.

use relative_path::RelativePath;

use super::call::Call;
use super::folder::Node;
use super::memory::LONGEST_PATH;
use super::process::EPOCH;
use super::{Errno, Stop};

/// The top folder's descriptor. The three standard streams come before it.
pub const ROOT: u64 = 3;
const MOST_OPEN: usize = 256;
/// For each path that is looked up and each entry that is listed, besides one for each byte.
const FUEL_PER_NAME: u64 = 500;

// Bits and file types, as WASI numbers them.
const CREATE: u64 = 1;
const FOLDER_ONLY: u64 = 2;
const EXCLUSIVE: u64 = 4;
const TRUNCATE: u64 = 8;
const APPEND: u64 = 1;
const MAY_READ: u64 = 1 << 1;
const MAY_WRITE: u64 = 1 << 6;
const STREAM: u64 = 0;
const FOLDER: u64 = 3;
const FILE: u64 = 4;

#[derive(Clone)]
enum Open {
    Input,
    Output { is_error: bool },
    Folder(String),
    File(OpenFile),
}

#[derive(Clone, Copy)]
struct OpenFile {
    number: usize,
    position: u64,
    rights: u64,
    flags: u64,
}

pub struct Descriptors(Vec<Option<Open>>);

impl Default for Descriptors {
    fn default() -> Self {
        let [output, error] = [false, true].map(|is_error| Open::Output { is_error });
        Self([Open::Input, output, error, Open::Folder(String::new())].map(Some).into())
    }
}

impl Descriptors {
    fn get(&mut self, descriptor: u64) -> Result<&mut Open, Errno> {
        self.0.get_mut(descriptor as usize).and_then(Option::as_mut).ok_or(Errno::BadDescriptor)
    }

    fn file(&mut self, descriptor: u64, right: u64) -> Result<&mut OpenFile, Errno> {
        match self.get(descriptor)? {
            Open::File(file) if file.rights & right == right => Ok(file),
            Open::Folder(_) => Err(Errno::IsFolder),
            _ if right == 0 => Err(Errno::NotSeekable),
            _ => Err(Errno::BadDescriptor),
        }
    }

    fn folder(&mut self, descriptor: u64) -> Result<String, Errno> {
        match self.get(descriptor)? {
            Open::Folder(path) => Ok(path.clone()),
            _ => Err(Errno::NotFolder),
        }
    }

    fn add(&mut self, open: Open) -> Result<u64, Errno> {
        let free = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        if free == MOST_OPEN {
            return Err(Errno::TooManyOpen);
        }
        self.0.resize(self.0.len().max(free + 1), None);
        self.0[free] = Some(open);
        Ok(free as u64)
    }

    pub fn close(&mut self, descriptor: u64) -> Result<(), Errno> {
        let closed = self.0.get_mut(descriptor as usize).and_then(Option::take);
        closed.map(drop).ok_or(Errno::BadDescriptor)
    }
}

impl Call<'_> {
    /// The path that the guest gave, from the top. Nothing lies above that.
    pub fn path(&mut self, folder: u64, at: u64, length: u64) -> Result<String, Stop> {
        let (folder, given) =
            (self.wasi.descriptors.folder(folder)?, self.memory.path(at, length)?);
        let path = RelativePath::new(&folder).join_normalized(given).into_string();
        self.pay(FUEL_PER_NAME + length + folder.len() as u64)?;
        match path.split('/').next() {
            Some("..") => Err(Errno::NotFound.into()),
            _ if path.len() as u64 > LONGEST_PATH => Err(Errno::NameTooLong.into()),
            _ => Ok(path),
        }
    }

    pub fn open(
        &mut self,
        path: &str,
        how: u64,
        rights: u64,
        flags: u64,
        out: u64,
    ) -> Result<(), Stop> {
        let folder = &mut self.wasi.world.folder;
        let node = match folder.find(path) {
            Ok(_) if how & EXCLUSIVE != 0 => Err(Errno::Exists),
            Err(_) if how & CREATE != 0 => folder.create(path, false),
            found => found,
        };
        let open = match node? {
            Node::Folder if how & (CREATE | TRUNCATE) != 0 => return Err(Errno::IsFolder.into()),
            Node::Folder => Open::Folder(path.to_owned()),
            Node::File(_) if how & FOLDER_ONLY != 0 => return Err(Errno::NotFolder.into()),
            Node::File(number) => {
                if how & TRUNCATE != 0 {
                    self.set_length(number, 0)?;
                }
                Open::File(OpenFile { number, position: 0, rights, flags })
            }
        };
        let descriptor = self.wasi.descriptors.add(open)?;
        Ok(self.memory.write_size(out, descriptor)?)
    }

    /// Reads into or writes from the first of `buffers` that has room. A guest asks again for the rest.
    pub fn transfer(
        &mut self,
        descriptor: u64,
        (buffers, count): (u64, u64),
        out: u64,
        each: fn(&mut Self, u64, u64, u64) -> Result<u64, Stop>,
    ) -> Result<(), Stop> {
        let buffers = self.memory.buffers(buffers, count)?;
        self.pay(buffers.len() as u64 * 8)?;
        let first = buffers.into_iter().find(|(_, length)| *length > 0);
        let moved = first.map_or(Ok(0), |(at, length)| each(self, descriptor, at, length))?;
        Ok(self.memory.write_size(out, moved)?)
    }

    pub fn read(&mut self, descriptor: u64, at: u64, length: u64) -> Result<u64, Stop> {
        if let Open::Input = self.wasi.descriptors.get(descriptor)? {
            return self.read_input(at, length);
        }
        let file = self.wasi.descriptors.file(descriptor, MAY_READ)?;
        let (contents, into) =
            (self.wasi.world.folder.contents(file.number), self.memory.slice(at, length)?);
        let count = contents.read_at(file.position, into).map_err(Stop::Machine)? as u64;
        file.position += count;
        self.pay_for_bytes(count)?;
        Ok(count)
    }

    pub fn write(&mut self, descriptor: u64, at: u64, length: u64) -> Result<u64, Stop> {
        if let Open::Output { is_error } = *self.wasi.descriptors.get(descriptor)? {
            return self.print(is_error, at, length);
        }
        self.pay_for_bytes(length)?;
        let (bytes, folder) = (self.memory.slice(at, length)?, &mut self.wasi.world.folder);
        let file = self.wasi.descriptors.file(descriptor, MAY_WRITE)?;
        if file.flags & APPEND != 0 {
            file.position = folder.contents(file.number).length();
        }
        let (contents, made) = folder.edit(file.number, file.position.saturating_add(length))?;
        contents[file.position as usize..][..bytes.len()].copy_from_slice(bytes);
        file.position += length;
        self.pay(made)?;
        Ok(length)
    }

    pub fn seek(&mut self, descriptor: u64, by: i64, whence: u64, out: u64) -> Result<(), Stop> {
        let file = self.wasi.descriptors.file(descriptor, 0)?;
        let starts = [0, file.position, self.wasi.world.folder.contents(file.number).length()];
        let position = starts.get(whence as usize).and_then(|start| start.checked_add_signed(by));
        file.position = position.ok_or(Errno::Invalid)?;
        Ok(self.memory.write_words(out, &[file.position])?)
    }

    pub fn resize(&mut self, descriptor: u64, length: u64) -> Result<(), Stop> {
        let number = self.wasi.descriptors.file(descriptor, MAY_WRITE)?.number;
        self.set_length(number, length)
    }

    fn set_length(&mut self, number: usize, length: u64) -> Result<(), Stop> {
        let (contents, made) = self.wasi.world.folder.edit(number, length)?;
        contents.truncate(length as usize);
        self.pay(made)
    }

    pub fn describe_descriptor(&mut self, descriptor: u64, out: u64) -> Result<(), Stop> {
        let (kind, rights) = match self.wasi.descriptors.get(descriptor)? {
            Open::Input => (STREAM, MAY_READ),
            Open::Output { .. } => (STREAM, MAY_WRITE),
            Open::Folder(_) => (FOLDER, u64::MAX),
            Open::File(file) => (FILE | (file.flags & APPEND) << 16, file.rights),
        };
        Ok(self.memory.write_words(out, &[kind, rights, rights])?)
    }

    pub fn describe_open(&mut self, descriptor: u64, out: u64) -> Result<(), Stop> {
        let node = match self.wasi.descriptors.get(descriptor)? {
            Open::Folder(_) => Some(Node::Folder),
            Open::File(file) => Some(Node::File(file.number)),
            _ => None,
        };
        self.describe(node, out)
    }

    pub fn describe_path(&mut self, path: &str, out: u64) -> Result<(), Stop> {
        self.describe(Some(self.wasi.world.folder.find(path)?), out)
    }

    fn describe(&mut self, node: Option<Node>, out: u64) -> Result<(), Stop> {
        let (inode, kind) = node.map_or((0, STREAM), identify);
        let size = match node {
            Some(Node::File(number)) => self.wasi.world.folder.contents(number).length(),
            _ => 0,
        };
        Ok(self.memory.write_words(out, &[0, inode, kind, 1, size, EPOCH, EPOCH, EPOCH])?)
    }

    /// Fills the buffer with a folder's entries, from the one numbered `first`.
    pub fn list(
        &mut self,
        descriptor: u64,
        (at, room): (u64, u64),
        first: u64,
        out: u64,
    ) -> Result<(), Stop> {
        let path = self.wasi.descriptors.folder(descriptor)?;
        let (mut listed, mut price) = (Vec::new(), 0);
        for (next, (name, node)) in (1..).zip(self.wasi.world.folder.entries(&path)) {
            price += FUEL_PER_NAME + (path.len() + name.len()) as u64;
            if listed.len() as u64 >= room {
                break;
            } else if next > first {
                let (inode, kind) = identify(node);
                let head = [next, inode, name.len() as u64 | kind << 32];
                listed.extend(head.into_iter().flat_map(u64::to_le_bytes).chain(name.bytes()));
            }
        }
        self.pay(price)?;
        listed.truncate(room as usize);
        self.memory.write(at, &listed)?;
        Ok(self.memory.write_size(out, listed.len() as u64)?)
    }
}

/// Its inode and its file type.
fn identify(node: Node) -> (u64, u64) {
    match node {
        Node::Folder => (1, FOLDER),
        Node::File(number) => (number as u64 + 2, FILE),
    }
}
