//! A student's work as the zip that the course asks for.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use anyhow::{Context, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::Files;
use crate::base::scratch;
use crate::course::Course;
use crate::intake::Work;
use crate::intake::names::is_binary_document;

const DOCUMENTATION: &str = "documentation/";

pub struct Packed {
    pub zip: Vec<u8>,
    /// Below the zip's one folder.
    pub paths: Vec<String>,
}

/// The same work gives the same bytes on any machine, and intake is shown to take them as they are.
pub fn pack(id: &str, work: &Work, course: &Course) -> anyhow::Result<Packed> {
    let sources = work.sources()?;
    let mut files: Files =
        sources.iter().map(|(path, text)| (path.clone(), text.clone().into_bytes())).collect();
    // Many machines cannot unpack two names that differ only in case.
    let mut taken: BTreeSet<String> = files.keys().map(|path| path.to_lowercase()).collect();
    for (document, bytes) in work.read_documents() {
        let bytes = bytes.with_context(|| format!("cannot read {}", document.path))?;
        if is_binary_document(&document.path) && sources.contains_key(&document.path) {
            files.insert(document.path, bytes);
            continue;
        }
        let inside = document.path.split_at_checked(DOCUMENTATION.len());
        let inside = inside.filter(|(top, _)| top.eq_ignore_ascii_case(DOCUMENTATION));
        let mut path = format!("{DOCUMENTATION}{}", inside.map_or(&*document.path, |(_, it)| it));
        while !taken.insert(path.to_lowercase()) {
            path.insert_str(DOCUMENTATION.len(), "more/");
        }
        files.insert(path, bytes);
    }
    let zip = zip(id, &files)?;

    let folder = scratch::folder("pack")?;
    let trial = folder.path().join(format!("{id}.zip"));
    std::fs::write(&trial, &zip)?;
    let taken = course.work(&trial)?;
    ensure!(
        taken.record.notes.is_empty() && taken.work.sources()? == sources,
        "the course would not take this work as it is: {}\n  fix: mend that and submit again; \
         nothing was handed in",
        taken.record.notes.join("; ")
    );
    Ok(Packed { zip, paths: files.into_keys().collect() })
}

fn zip(id: &str, files: &Files) -> anyhow::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(format!("{id}/{path}"), options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
