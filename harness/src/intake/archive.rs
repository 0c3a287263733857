//! Listing zip and tar archives within limits.

use std::borrow::Cow;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use unicode_normalization::UnicodeNormalization;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::files::{Content, Entry, ReadError, Reader, spool};
use super::rationed::Rationed;
use super::reach::SOURCE_BYTES;
use super::{Scratch, names};

const LONGEST_PATH: usize = 1024;
const HEADER_BYTES: u64 = 1 << 16;

pub struct Limits {
    /// Of the archive as a file, and of the stream in a compressed tar.
    pub packed: u64,
    /// Entries of any kind, those in `target/` too.
    pub entries: usize,
    /// Bytes of its list of names, which takes about ten times as much memory.
    pub list: u64,
    /// Of everything that is not skipped.
    pub unpacked: u64,
    /// Ignored files that are kept in case the work refers to them: so many in dot folders, and
    /// so many others.
    pub spare: usize,
}

pub const ONE_STUDENT: Limits = Limits {
    packed: 2 << 30,
    entries: 200_000,
    list: 16 << 20,
    unpacked: 512 << 20,
    spare: 20_000,
};

impl Limits {
    /// A bulk download may be of any size, but what it holds is mostly compressed already.
    pub fn for_class(size: u64) -> Self {
        let unpacked = size.saturating_mul(20).saturating_add(ONE_STUDENT.unpacked);
        Self { packed: unpacked, entries: 1_000_000, list: 64 << 20, unpacked, spare: 1_000_000 }
    }
}

pub struct Listing {
    pub entries: Vec<Entry>,
    pub is_zip: bool,
    pub has_backslashes: bool,
}

/// Lists an archive by its contents' format. A zip's entries stay packed; a tar's go to `scratch`.
pub fn list(
    archive: &Entry,
    limits: &Limits,
    reader: &mut Reader,
    scratch: &Scratch,
) -> Result<Listing, ReadError> {
    let name = names::file_name(&archive.path);
    let fault = |error: io::Error| ReadError::reading(name, &error);
    if archive.size > limits.packed {
        return Err(past_limit(name, "is larger than", limits.packed));
    }
    let path = reader.unpack(archive, scratch).map_err(fault)?;
    let mut file = BufReader::new(File::open(&path).map_err(fault)?);
    let start = file.fill_buf().map_err(fault)?;
    let is_gzip = start.starts_with(b"\x1f\x8b");
    let is_tar = !start.starts_with(b"PK") && start.get(257..262) == Some(b"ustar");
    let listing =
        Listing { entries: Vec::new(), is_zip: !is_gzip && !is_tar, has_backslashes: false };
    let mut lister =
        Lister { name, limits, listing, unpacked: 0, ignored: 0, spare: [0; 2], named: 0 };
    if is_gzip {
        lister.tar(MultiGzDecoder::new(file), scratch)?;
    } else if is_tar {
        lister.tar(file, scratch)?;
    } else {
        lister.zip(file, path.into(), reader)?;
    }
    lister.listing.entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(lister.listing)
}

/// In Japanese and Chinese code pages, the second byte of a character may be that of `\`.
fn two_byte_name(raw: &[u8]) -> Option<Cow<'_, str>> {
    let pages =
        [encoding_rs::SHIFT_JIS, encoding_rs::GBK].into_iter().filter(|_| raw.contains(&b'\\'));
    let mut names =
        pages.filter_map(|page| page.decode_without_bom_handling_and_without_replacement(raw));
    names.find(|name| !name.contains('\\'))
}

pub fn past_limit(name: &str, verb: &str, bytes: u64) -> ReadError {
    ReadError::Refused(format!("{name} {verb} the limit of {} MiB", bytes >> 20))
}

struct Lister<'a> {
    name: &'a str,
    limits: &'a Limits,
    listing: Listing,
    unpacked: u64,
    /// Bytes of the tools' files that are kept in case the work refers to them.
    ignored: u64,
    /// How many of those lie outside dot folders, and inside.
    spare: [usize; 2],
    /// Bytes of names.
    named: u64,
}

impl Lister<'_> {
    fn zip(
        &mut self,
        file: BufReader<File>,
        path: Arc<Path>,
        reader: &mut Reader,
    ) -> Result<(), ReadError> {
        let name = self.name;
        let fault = |error| match error {
            ZipError::Io(error) => ReadError::reading(name, &error),
            _ => ReadError::Refused(format!("{name} is damaged, cut short or not a zip")),
        };
        // `zip` reads the whole list before it says how long it is.
        let ration = Rc::new(Cell::new(self.limits.list));
        let zip = ZipArchive::new(Rationed { stream: file, left: ration.clone() });
        let zip = zip.map_err(|error| match ration.get() {
            0 => self.too_long_a_list(),
            _ => fault(error),
        })?;
        ration.set(u64::MAX);
        self.count(zip.len())?;
        if zip.has_duplicate_names() {
            return Err(ReadError::Ours(format!("{name} holds two files under one name")));
        }
        for index in 0..zip.len() {
            let file = zip.by_index_data(index).map_err(fault)?;
            // Many tools write UTF-8 names without saying so.
            let raw = match std::str::from_utf8(file.name_raw()) {
                Ok(raw) => raw.into(),
                Err(_) => {
                    two_byte_name(file.name_raw()).map_or_else(|| file.name(), Ok).map_err(fault)?
                }
            };
            let flaw = file.is_symlink().then_some("is a link");
            let flaw = flaw.or(file.encrypted().then_some("is encrypted"));
            use CompressionMethod::{Deflate64, Deflated, Stored};
            let content = match file.compression() {
                Stored | Deflated | Deflate64 => Content::Zipped { archive: path.clone(), index },
                _ => Content::Faulty(ReadError::Ours(format!(
                    "{name} uses a compression method other than deflate: unpack it by hand"
                ))),
            };
            self.add(&raw, file.size(), flaw, || Ok(content))?;
        }
        reader.keep(path, zip);
        Ok(())
    }

    fn tar(&mut self, stream: impl Read, scratch: &Scratch) -> Result<(), ReadError> {
        let name = self.name;
        let fault = |error: io::Error| ReadError::reading(name, &error);
        // `tar` reads a long name into memory whole, so the stream is rationed entry by entry.
        let ration = Rc::new(Cell::new(HEADER_BYTES));
        let mut tar = tar::Archive::new(Rationed { stream, left: ration.clone() });
        let mut streamed = 0u64;
        for (index, file) in tar.entries().map_err(fault)?.enumerate() {
            let mut file = file.map_err(fault)?;
            self.count(index + 1)?;
            let (kind, size) = (file.header().entry_type(), file.size());
            let raw = String::from_utf8_lossy(&file.path_bytes()).into_owned();
            streamed = streamed.saturating_add(size).saturating_add(raw.len() as u64);
            if streamed > self.limits.packed {
                return Err(past_limit(name, "unpacks to more than", self.limits.packed));
            }
            ration.set(size + HEADER_BYTES);
            if !kind.is_dir() && !kind.is_pax_global_extensions() {
                let flaw = (!kind.is_file()).then_some("is a link or a device");
                self.add(&raw, size, flaw, || Ok(Content::File(spool(&mut file, scratch)?.0)))?;
            }
            io::copy(&mut file, &mut io::sink()).map_err(fault)?;
            ration.set(HEADER_BYTES);
        }
        // gzip's checksum comes after the tar's padding.
        let mut rest = tar.into_inner().stream.take(1 << 20);
        io::copy(&mut rest, &mut io::sink()).map(drop).map_err(fault)
    }

    fn too_long_a_list(&self) -> ReadError {
        past_limit(self.name, "is damaged, or its list of files is larger than", self.limits.list)
    }

    fn count(&self, entries: usize) -> Result<(), ReadError> {
        let (name, most) = (self.name, self.limits.entries);
        match entries > most {
            true => {
                Err(ReadError::Refused(format!("{name} has more than the limit of {most} entries")))
            }
            false => Ok(()),
        }
    }

    fn add(
        &mut self,
        raw: &str,
        size: u64,
        flaw: Option<&str>,
        content: impl FnOnce() -> io::Result<Content>,
    ) -> Result<(), ReadError> {
        let slashed: String = raw.replace('\\', "/").nfc().collect();
        let parts: Vec<&str> =
            slashed.split('/').filter(|part| !["", "."].contains(part)).collect();
        let path = parts.join("/");
        let has_drive =
            matches!(slashed.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
        let is_ignored = names::is_tooling(&path);
        let flaw = if path.is_empty() {
            return Ok(());
        } else if parts.contains(&"..") || slashed.starts_with('/') || has_drive {
            Some("points outside the archive")
        } else if slashed.ends_with('/') || names::is_litter(&path) {
            return Ok(());
        } else if is_ignored {
            let fits = size <= SOURCE_BYTES && self.ignored + size <= self.limits.unpacked;
            let in_dot_folder = parts.iter().rev().skip(1).any(|part| part.starts_with('.'));
            let spare = &mut self.spare[usize::from(in_dot_folder)];
            if !fits || *spare == self.limits.spare || flaw.is_some() || path.len() > LONGEST_PATH {
                return Ok(());
            }
            *spare += 1;
            self.ignored += size;
            None
        } else if path.len() > LONGEST_PATH {
            return Err(ReadError::Refused(format!(
                "{} has a path of over {LONGEST_PATH} bytes",
                self.name
            )));
        } else {
            flaw
        };
        if !is_ignored {
            self.listing.has_backslashes |= raw.contains('\\');
            self.unpacked = self.unpacked.saturating_add(size);
        }
        self.named += raw.len() as u64;
        if self.named > self.limits.list {
            return Err(self.too_long_a_list());
        } else if self.unpacked > self.limits.unpacked {
            return Err(past_limit(self.name, "unpacks to more than", self.limits.unpacked));
        }
        let content = match flaw {
            Some(flaw) => {
                Content::Faulty(ReadError::Refused(format!("{raw} in {} {flaw}", self.name)))
            }
            None => content().map_err(|error| ReadError::reading(self.name, &error))?,
        };
        self.listing.entries.push(Entry { path, size, content });
        Ok(())
    }
}
