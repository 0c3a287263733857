//! Handed-in files as a flat list, whether they lie in a folder or in an archive.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Context;
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::rationed::Rationed;
use super::{Scratch, names};
use crate::base::input::InputError;

pub const DEEPEST_PATH: usize = 40;
/// Each costs a reading of the archive's whole list.
const MOST_OPENINGS: usize = 100;

type Zip = ZipArchive<Rationed<BufReader<File>>>;

#[derive(Debug, Clone)]
pub struct Entry {
    /// Relative, with `/`. Only ever a label: no file is created under a student's name for it.
    pub path: String,
    pub size: u64,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub enum Content {
    File(PathBuf),
    Zipped {
        archive: Arc<Path>,
        index: usize,
    },
    /// Stands for a folder that is empty or that was left unread.
    Folder,
    Faulty(ReadError),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ReadError {
    /// The hand-in is damaged, unsafe or past a limit.
    Refused(String),
    /// The fault may not be the student's, so it must cost them nothing.
    Ours(String),
    /// This machine failed, so handing in again would not help.
    Machine(String),
}

impl ReadError {
    /// The operating system's errors are ours; a decoder's are about the data.
    pub fn reading(name: &str, error: &io::Error) -> Self {
        match error.raw_os_error() {
            Some(_) => Self::Machine(format!("{name} could not be read: {error}")),
            None => Self::Refused(format!("{name} is damaged or cut short ({error})")),
        }
    }
}

impl Entry {
    pub fn at(self, path: String) -> Self {
        Self { path, ..self }
    }

    pub fn below(self, folder: &str) -> Self {
        Self { path: format!("{folder}/{}", self.path), ..self }
    }

    /// The first part of the path, which ends in `/` if it is a folder.
    pub fn top_name(&self) -> &str {
        self.path.split_inclusive('/').next().unwrap_or_default()
    }

    pub fn on_disk(path: &Path) -> io::Result<Self> {
        Ok(Self {
            path: name_of(path),
            size: path.metadata()?.len(),
            content: Content::File(path.into()),
        })
    }

    pub fn file(&self) -> Option<&Path> {
        match &self.content {
            Content::File(path) => Some(path),
            _ => None,
        }
    }
}

/// Files, and folders with all below them, by [`Entry::top_name`].
pub type Items = BTreeMap<String, Vec<Entry>>;

pub fn by_top_name(entries: Vec<Entry>) -> Items {
    let mut items = Items::new();
    for entry in entries {
        items.entry(entry.top_name().to_owned()).or_default().push(entry);
    }
    items
}

/// The entries of the folder `name`, with paths relative to it.
pub fn inside(name: &str, entries: Vec<Entry>) -> Vec<Entry> {
    let relative = |entry: Entry| Entry { path: entry.path[name.len()..].to_owned(), ..entry };
    entries.into_iter().map(relative).filter(|entry| !entry.path.is_empty()).collect()
}

/// Lists a folder or stands for a file, either of which the user named.
pub fn list(path: &Path, is_kit: bool) -> Result<Vec<Entry>, InputError> {
    let listed = match path.is_dir() {
        true => path.read_dir().map(|_| list_folder(path, is_kit)),
        false => Entry::on_disk(path).map(|entry| vec![entry]),
    };
    listed.map_err(|error| InputError::unreadable(path, &error))
}

/// The last part of a path that may be `.`.
pub fn name_of(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_default();
    path.file_name().unwrap_or_default().to_string_lossy().nfc().collect()
}

pub fn new_scratch() -> anyhow::Result<Scratch> {
    let folder = crate::base::scratch::folder("intake");
    folder.map(Arc::new).context("cannot make a temporary folder for intake")
}

/// Lists a folder, sorted, following no link. `is_kit` leaves out a kit's own folders at the top.
pub fn list_folder(root: &Path, is_kit: bool) -> Vec<Entry> {
    let label = |path: &Path| -> String {
        let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|p| p.to_string_lossy());
        parts.collect::<Vec<_>>().join("/").replace('\\', "/").nfc().collect()
    };
    let mut entries = Vec::new();
    let mut walk = WalkDir::new(root).min_depth(1).into_iter();
    while let Some(found) = walk.next() {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let path = error.path().map(label).unwrap_or_default();
                let why = error.io_error().map(|e| e.kind().to_string()).unwrap_or_default();
                let fault = ReadError::Machine(format!("{path} could not be read: {why}"));
                entries.push(Entry { path, size: 0, content: Content::Faulty(fault) });
                continue;
            }
        };
        let (path, kind) = (label(found.path()), found.file_type());
        let is_skipped =
            names::is_litter(&path) || (is_kit && names::KIT_FOLDERS.contains(&&*path));
        if kind.is_dir() && (is_skipped || found.depth() > DEEPEST_PATH + 8) {
            walk.skip_current_dir();
        }
        let (path, size, content) = if is_skipped {
            continue;
        } else if kind.is_dir() {
            (path + "/", 0, Content::Folder)
        } else if kind.is_file() {
            (path, found.metadata().map_or(0, |m| m.len()), Content::File(found.into_path()))
        } else {
            let fault = ReadError::Refused(format!("{path} is a link or a device, not a file"));
            (path, 0, Content::Faulty(fault))
        };
        entries.push(Entry { path, size, content });
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries
}

/// Reads entries, keeping the last archive open for the next.
#[derive(Default)]
pub struct Reader {
    open: Option<(Arc<Path>, Zip)>,
    openings: usize,
}

impl Reader {
    pub fn keep(&mut self, path: Arc<Path>, archive: Zip) {
        self.open = Some((path, archive));
    }

    pub fn open(&mut self, entry: &Entry) -> io::Result<Box<dyn Read + '_>> {
        match &entry.content {
            Content::File(path) => Ok(Box::new(File::open(path)?.take(entry.size))),
            Content::Zipped { archive, index } => {
                let zip = match self.open.take().filter(|(path, _)| path == archive) {
                    Some((_, zip)) => zip,
                    None if self.openings == MOST_OPENINGS => {
                        return Err(io::Error::other(
                            "the work is scattered over several archives",
                        ));
                    }
                    None => {
                        self.openings += 1;
                        ZipArchive::new(Rationed::unlimited(BufReader::new(File::open(archive)?)))?
                    }
                };
                let (_, zip) = self.open.insert((archive.clone(), zip));
                // One byte more reaches the checksum, and catches a size that was a lie.
                Ok(Box::new(zip.by_index(*index)?.take(entry.size.saturating_add(1))))
            }
            Content::Folder | Content::Faulty(_) => Err(io::Error::other("it is not a file")),
        }
    }

    /// The caller has checked `entry.size`.
    pub fn read(&mut self, entry: &Entry) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let length = self.open(entry)?.read_to_end(&mut bytes)?;
        as_stated(length as u64, entry).map(|()| bytes)
    }

    /// The entry as a file of its own, copied to the scratch folder if need be.
    pub fn unpack(&mut self, entry: &Entry, scratch: &Scratch) -> io::Result<PathBuf> {
        if let Some(path) = entry.file() {
            return Ok(path.to_owned());
        }
        let (path, length) = spool(&mut self.open(entry)?, scratch)?;
        as_stated(length, entry).map(|()| path)
    }
}

fn as_stated(length: u64, entry: &Entry) -> io::Result<()> {
    match length == entry.size {
        true => Ok(()),
        false => Err(io::Error::other("its size is not the size stated")),
    }
}

/// Copies a stream to a new file in the scratch folder, and gives its path and length.
pub fn spool(from: &mut dyn Read, scratch: &Scratch) -> io::Result<(PathBuf, u64)> {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let path = scratch.path().join(NEXT.fetch_add(1, Ordering::Relaxed).to_string());
    let length = io::copy(from, &mut File::create_new(&path)?)?;
    Ok((path, length))
}
