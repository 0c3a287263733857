//! Archives that are damaged, unsafe or too large cost only their own student.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::class::{BOT, Class, GREEDY, work, zip};

/// The central directory's record of the last file, to be falsified.
fn last_record(zip: &mut [u8]) -> &mut [u8] {
    let at = zip.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
    &mut zip[at..]
}

fn with_file(name: &str) -> Vec<u8> {
    zip(&[(GREEDY, BOT), (name, "x")])
}

fn patched(mut zip: Vec<u8>, at: usize, bytes: &[u8]) -> Vec<u8> {
    last_record(&mut zip)[at..at + bytes.len()].copy_from_slice(bytes);
    zip
}

const FLAGS: usize = 8;
const CHECKSUM: usize = 16;
const SIZE: usize = 24;

#[test]
fn each_is_refused_with_its_reason_and_nothing_is_written() {
    let mut linked = zip::ZipWriter::new(Cursor::new(Vec::new()));
    linked.add_symlink(GREEDY, "../../roster.csv", SimpleFileOptions::default()).unwrap();
    let nested = (0..4).fold(zip(&[(GREEDY, BOT)]), |inner, _| zip(&[("a.zip", inner)]));
    let mut crowded = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    (0..=10_000).for_each(|name| crowded.start_file(name, stored).unwrap());
    let cases = [
        (with_file("../escaped"), "points outside"),
        (with_file("a\\..\\..\\escaped"), "points outside"),
        (with_file("/escaped"), "points outside"),
        (with_file("C:\\escaped"), "points outside"),
        (with_file(&["a"; 50].join("/")), "nested more than 40"),
        (linked.finish().unwrap().into_inner(), "is a link"),
        (patched(with_file("a"), FLAGS, &[1]), "is encrypted"),
        (patched(with_file("a"), SIZE, &(1u32 << 30).to_le_bytes()), "limit of 512 MiB"),
        (patched(zip(&[(GREEDY, BOT)]), SIZE, &(9u32 << 20).to_le_bytes()), "limit of 8 MiB"),
        (patched(zip(&[(GREEDY, BOT)]), SIZE, &5u32.to_le_bytes()), "damaged"),
        (patched(zip(&[(GREEDY, BOT)]), CHECKSUM, &[0; 4]), "damaged"),
        (with_file("a")[..200].to_vec(), "cut short"),
        (Vec::new(), "not a zip"),
        (nested, "nested more than 3"),
        (crowded.finish().unwrap().into_inner(), "limit of 10000 files"),
    ];
    let class = Class::new("");
    class.hand_in("u1234567.zip", work("u1234567", BOT));
    for (number, (bytes, _)) in cases.iter().enumerate() {
        class.hand_in(&format!("u{number:07}.zip"), bytes);
    }
    let before = class.files();
    let intake = class.intake();
    for (number, (_, reason)) in cases.iter().enumerate() {
        let row = intake.expect(&format!("u{number:07}"), "rejected", reason);
        assert_eq!(row["files"], serde_json::json!([]));
    }
    intake.expect_clean("u1234567");
    assert_eq!(class.files(), before);
}

#[test]
fn a_zipped_target_folder_is_skipped_unread() {
    let class = Class::new("strict = true");
    let files = [(format!("u0000001/{GREEDY}"), BOT), ("u0000001/target/debug/bot".into(), "x")];
    class.hand_in("u0000001.zip", patched(zip(&files), SIZE, &(3u32 << 30).to_le_bytes()));
    class.intake().expect_clean("u0000001");
}

#[test]
fn other_formats_are_opened_or_named_unless_the_course_is_strict() {
    let mut tar = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(BOT.len() as u64);
    tar.append_data(&mut header, format!("u0000001/{GREEDY}"), BOT.as_bytes()).unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tar.into_inner().unwrap()).unwrap();
    let gzip = gzip.finish().unwrap();
    for (rules, tar, rar) in
        [("", "accepted", "needs-attention"), ("strict = true", "rejected", "rejected")]
    {
        let class = Class::new(rules);
        class.hand_in("u0000001.tar.gz", &gzip);
        class.hand_in("u0000002.rar", "Rar!");
        class.hand_in("u0000003.tgz", &gzip[..gzip.len() - 6]);
        let intake = class.intake();
        intake.expect("u0000003", "rejected", "cut short");
        assert_eq!(intake.expect("u0000001", tar, "is not a zip")["files"][0], GREEDY);
        intake.expect("u0000002", rar, "is not a zip");
    }
}

#[test]
fn a_damaged_bulk_download_rejects_nobody() {
    let class = Class::new("");
    let bulk = zip(&[1, 2].map(|n| (format!("u000000{n}.zip"), work(&format!("u000000{n}"), BOT))));
    class.hand_in("all.zip", patched(bulk.clone(), CHECKSUM, &[0; 4]));
    class.hand_in("more.zip", &bulk[..300]);
    let intake = class.intake();
    intake.expect_clean("u0000001");
    intake.expect("u0000002", "needs-attention", "could not be taken from all.zip");
    intake.expect("unknown-more", "needs-attention", "cut short");
}

#[cfg(unix)]
#[test]
fn a_link_in_a_folder_is_not_followed() {
    let class = Class::new("");
    class.hand_in(&format!("u0000001/{GREEDY}"), BOT);
    class.hand_in("u0000002/documentation/notes.md", "Mine.");
    let link = |to: &str, at: &str| {
        std::os::unix::fs::symlink(to, class.path(&format!("submissions/{at}"))).unwrap();
    };
    link("../u0000001/code", "u0000002/code");
    link("u0000001", "u0000003");
    let intake = class.intake();
    intake.expect("u0000002", "rejected", "is a link");
    intake.expect("u0000003", "needs-attention", "is a link");
}
