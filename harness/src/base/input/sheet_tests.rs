use std::path::Path;

use proptest::prelude::*;

use super::{InputError, Sheet};

fn table(bytes: &[u8]) -> Result<Sheet, InputError> {
    Sheet::parse(Path::new("a.csv"), bytes, &["student_id", "mark"])
}

fn marks(bytes: &[u8]) -> Vec<(usize, String, Option<f64>)> {
    let table = table(bytes).unwrap();
    let rows = table.rows();
    rows.map(|row| (row.line(), row.get("student_id").into(), row.number("mark").unwrap()))
        .collect()
}

#[test]
fn a_spreadsheets_habits_change_nothing() {
    let utf16: Vec<u8> =
        "\u{feff}MARK\tId\r72.5\t007".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, line) in [
        (&b"student_id,mark\n007,72.5"[..], 2),
        (
            b"\xef\xbb\xbfsep=;\r\nMarks, caf\xc3\xa9;\r\n\r\nStudent ID;Mark\r\n;\r\n007;72,5\r\n",
            6,
        ),
        (b"student_id, mark,,\n=\"007\", \"72.5\",,\n", 2),
        (b"student_id,mark,why\n\n'007,\"72,5\",\"caf\xe9\nau lait\"\nstudent_id,mark,why", 3),
        (&utf16, 2),
    ] {
        assert_eq!(marks(bytes), [(line, "007".into(), Some(72.5))]);
    }
    assert_eq!(marks(b""), []);
}

#[test]
fn a_broken_file_gets_its_line_and_cause() {
    for (text, line, cause) in [
        ("Title\nstudent_id,mrak\n", 2, "no `mark` column"),
        ("student_id,mark,Mark\n", 1, "two `mark`"),
        ("student_id,mark\n1,2\n2,72,5\n", 3, "more cells"),
        ("student_id,mark\n1,\"2\n2,3\n", 2, "never closed"),
    ] {
        let error = table(text.as_bytes()).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn rewriting_a_cell_keeps_every_other_byte() {
    let file = |first: &str, second: &str| {
        let start = &b"student_id,why,mark\r\n\"a\",\"caf\xe9, \"\"x\"\"\n\","[..];
        [start, first.as_bytes(), b"\r\n\r\nb", second.as_bytes()].concat()
    };
    let rewritten =
        table(&file("\"\"", "")).unwrap().rewritten(2, |line| Some(format!("{line},5")));
    assert_eq!(rewritten, file("\"2,5\"", ",,\"5,5\""));
}

#[test]
fn bytes_that_do_not_survive_decoding_are_kept_too() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let ascii = |text: &str| text.as_bytes().to_vec();
    // Shift_JIS has two codes for the last character, and an encoder writes the other.
    let japanese =
        [&encoding_rs::SHIFT_JIS.encode("これは学生のなまえです").0[..], b"\x87\x90"].concat();
    for (bom, encode, name, read) in [
        (&b""[..], &ascii as &dyn Fn(&str) -> Vec<u8>, &japanese[..], "これは学生のなまえです≒"),
        (b"\xef\xbb\xbf", &ascii, b"caf\xe9", "caf\u{fffd}"),
        (b"\xff\xfe", &utf16, b"\x00\xd8", "\u{fffd}"),
    ] {
        let file = |[a, b, c]: [&str; 3]| {
            let parts = ["student_id,mark\n", &format!(",{a},\n"), &format!("{b}\r\n"), c];
            [bom, &parts.map(encode).join(name)].concat()
        };
        let table = table(&file(["0", "", ""])).unwrap();
        assert_eq!(table.rows().next().unwrap().get("student_id"), read);
        assert_eq!(table.rewritten(1, |line| Some(line.to_string())), file(["2", ",3", ",4"]));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_rows_are_refused_or_written_back_unchanged(rows in "[a1é,;\" \r\n\u{feff}]{0,40}") {
        let text = format!("student_id,mark\n{rows}");
        if let Ok(table) = table(text.as_bytes()) {
            prop_assert_eq!(table.rewritten(1, |_| None), text.as_bytes());
            prop_assert!(table.rewritten(1, |_| Some("5".into())).starts_with(b"student_id,mark\n"));
        }
    }
}
