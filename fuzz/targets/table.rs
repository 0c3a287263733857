//! Any bytes, as CSV or as the sheet of an .ods, give an error or a table that can be added to.
#![no_main]

use std::io::{Cursor, Write};
use std::path::Path;

use botmark::base::input::Sheet;
use zip::write::SimpleFileOptions;

/// A zip's checksums would stop nearly every change to a whole workbook.
fn ods(content: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [
        ("mimetype", &b"application/vnd.oasis.opendocument.spreadsheet"[..]),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content),
    ] {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for file in [bytes.to_vec(), ods(bytes).expect("a zip in memory")] {
        let Ok(sheet) = Sheet::parse(Path::new("fuzz"), &file, &["student_id"]) else { continue };
        assert!(sheet.rows().map(|row| row.line()).is_sorted());
        assert!(Sheet::extended(Some(&sheet), &["student_id"], [vec!["a".to_owned()]]).is_ok());
        sheet.rewritten(0, |_| Some("1".to_owned()));
    }
});
