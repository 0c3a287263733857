//! Marks into gradebooks and spreadsheets.

use super::class::{BOT, Class, GREEDY, zip};
use super::downloads::{BLACKBOARD, CANVAS, MOODLE};
use crate::support::Ran;

/// A graded class whose results are then set to these totals; `None` needs attention.
pub fn graded(totals: &[(&str, Option<f64>)]) -> Class {
    let class = Class::new("");
    totals.iter().for_each(|(id, _)| class.hand_in(&format!("{id}.zip"), "not a zip"));
    class.grade();
    let mut results = class.results();
    for (student, (_, total)) in results["students"].as_array_mut().unwrap().iter_mut().zip(totals)
    {
        student["status"] = total.map_or("needs-attention", |_| "marked").into();
        student["total"]["mark"] = total.unwrap_or(55.0).into();
    }
    class.write("reports/results.json", results.to_string());
    class
}

pub fn export(class: &Class, gradebook: impl AsRef<[u8]>, args: &[&str]) -> Ran {
    class.write("in.csv", gradebook);
    class.run(&[&["export", "--into", "in.csv", "--out", "out.csv"], args].concat())
}

#[test]
fn only_the_marks_cells_change_and_they_are_scaled() {
    let class = graded(&[("u0000001", Some(72.5)), ("u0000002", Some(100.0)), ("u0000003", None)]);
    let as_is = |text: &str| text.as_bytes().to_vec();
    let german =
        |text: &str| text.replace(',', ";").replace("; ", ", ").replace('.', ",").into_bytes();
    let latin = |text: &str| text.chars().map(|c| c as u8).collect();
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let translated = |text: &str| {
        let header = "ID,Name,E-Mail,Bewertung,Bestwertung,Geändert (Abgabe),Geändert (Bewertung),Feedback\r";
        text.replacen(text.split('\n').next().unwrap(), header, 1)
            .replace("Participant ", "Teilnehmer/in")
            .into_bytes()
    };
    let canvas =
        CANVAS.replace("7.50,,", "7.50,29.00,").replace("u0000002,S,,", "u0000002,S,,40.00");
    let moodle = MOODLE
        .replace("1@example.edu,", "1@example.edu,29.00")
        .replace("2@example.edu,", "2@example.edu,40.00");
    let blackboard =
        BLACKBOARD.replacen("Needs Grading", "29.00", 1).replace("Needs Grading", "40.00");
    let check = |format: &str, before: &str, after: &str, save: fn(&str) -> Vec<u8>| {
        export(&class, save(before), &["--format", format])
            .exits(0)
            .says("u0000003: needs-attention");
        let written = std::fs::read(class.path("out.csv")).unwrap();
        assert!(written == save(after), "{}", String::from_utf8_lossy(&written));
    };
    [as_is, german, latin].into_iter().for_each(|save| check("canvas", CANVAS, &canvas, save));
    [as_is, translated].into_iter().for_each(|save| check("moodle", MOODLE, &moodle, save));
    [as_is, utf16].into_iter().for_each(|save| check("blackboard", BLACKBOARD, &blackboard, save));
}

#[test]
fn both_sides_strangers_and_the_lmss_own_decisions_are_listed() {
    let class =
        graded(&[("u0000001", Some(50.0)), ("u0000002", Some(50.0)), ("u0000030", Some(50.0))]);
    let gradebook =
        CANVAS.replace("7.50,,", "7.50,12.00,").replace("u0000002,S,,", "u0000002,S,,EX");
    export(&class, &gradebook, &["--column", "bots"])
        .exits(0)
        .says("u0000001: 12.00 becomes 20.00")
        .says("u0000002: excused")
        .says("not in the results (1):\n  line 6: C, Student (u0000003), a near match for u0000030")
        .says("not in the gradebook (1):\n  u0000030: 20.00");
    assert_eq!(class.read("out.csv"), gradebook.replace("12.00", "20.00"));
}

#[test]
fn a_regrade_goes_to_the_courses_column_rather_than_an_empty_one() {
    let class = graded(&[("u0000001", Some(50.0))]);
    let mut results = class.results();
    results["title"] = "Assignment 2: essay".into();
    class.write("reports/results.json", results.to_string());
    export(&class, CANVAS, &[]).exits(0).says("took `Essay`").says("7.50 becomes 5.00");
}

#[test]
fn a_rejected_student_gets_zero_and_a_missing_one_nothing() {
    let class = Class::new("");
    class.write("roster.csv", CANVAS);
    class.hand_in("u0000001.zip", "not a zip");
    class.grade();
    export(&class, CANVAS, &[]).exits(0).says("u0000002: missing").says("Wrote 1 of 3");
    assert_eq!(class.read("out.csv"), CANVAS.replace("7.50,,", "7.50,0.00,"));
}

#[test]
fn what_would_take_a_guess_is_refused_and_nothing_is_written() {
    let class = graded(&[("u0000001", Some(50.0))]);
    for (gradebook, args, message) in [
        (CANVAS.replace("7.50,,", ",,"), &[][..], "--column with one of `Essay (8)`, `Bots (9)`"),
        (CANVAS.into(), &["--column", "Final Score"], "no one column"),
        (CANVAS.replace("40.00", ""), &[], "--out-of"),
        (CANVAS.into(), &["--format", "moodle"], "is from Canvas, not Moodle"),
        (BLACKBOARD.replace(": 40 Score", ": 40 Letter"), &[], "does not take points"),
        ("student_id,name\n".into(), &[], "header of a gradebook"),
    ] {
        export(&class, gradebook, args).exits(2).says(message).says("fix:");
    }
    assert!(!class.path("out.csv").exists());
    class
        .run(&["export", "--into", "in.csv", "--out", "./in.csv"])
        .exits(2)
        .says("one of the inputs");
}

#[test]
fn marks_csv_keeps_accents_and_runs_no_formula() {
    let class = Class::new("");
    class.hand_in("=2+é;@SUM(1);u0000001.zip", "not a zip");
    class.hand_in("u0000002.zip", zip(&[(GREEDY, BOT), ("a;=1+1;.txt", "")]));
    class.hand_in("=u0000004.rar", "");
    class.run(&["grade"]).exits(1);
    let marks = class.marks();
    let text = class.read("reports/marks.csv");
    assert!(text.starts_with("\u{feff}student_id,") && text.contains("2+é"));
    assert!(marks["u0000004"]["notes"].starts_with("'=u0000004.rar"));
    for cell in marks.values().flat_map(|row| row.values()).flat_map(|cell| cell.split(';')) {
        assert!(!cell.trim_start().starts_with(['=', '+', '-', '@']), "{cell}");
    }
}

#[test]
#[ignore = "needs BOTMARK_TEST_DATA"]
fn the_reference_gradebooks_change_in_one_cell_a_student() {
    let data = std::path::PathBuf::from(std::env::var("BOTMARK_TEST_DATA").unwrap()).join("lms");
    let class = graded(&[("u1234567", Some(72.5))]);
    for (file, old, new) in [
        ("canvas/gradebook-export.csv", "8.50,,", "8.50,72.50,"),
        ("canvas/gradebook-export-bom-semicolon.csv", "8,50;;", "8,50;72,50;"),
        ("moodle/worksheet.csv", "\",,100.00", "\",72.50,100.00"),
        ("moodle/worksheet-dates-crlf.csv", ",,100.00", ",72.50,100.00"),
        ("blackboard/gradecentre-download.csv", "Needs Grading", "72.50"),
        ("blackboard/gradecentre-download.xls", "Needs Grading", "72.50"),
    ] {
        let bytes = std::fs::read(data.join(file)).unwrap();
        export(&class, &bytes, &[]).exits(0).says("not in the results (3)");
        let encoding =
            encoding_rs::Encoding::for_bom(&bytes).map_or(encoding_rs::UTF_8, |bom| bom.0);
        let text = |bytes: &[u8]| encoding.decode_without_bom_handling(bytes).0.into_owned();
        let written = std::fs::read(class.path("out.csv")).unwrap();
        assert_eq!(text(&written), text(&bytes).replacen(old, new, 1), "{file}");
    }
}

#[test]
fn grades_go_only_into_a_column_that_takes_them() {
    let class = Class::new("");
    ["u0000001", "u0000002", "u0000003"]
        .iter()
        .for_each(|id| class.hand_in(&format!("{id}.zip"), "not a zip"));
    class
        .write("overrides.csv", "student_id,exercise,mark\nu0000001,total,72\nu0000002,total,50\n");
    class.grade();
    export(&class, CANVAS, &["--grades"]).exits(2).says("add a [grades] table");
    class.write("assignment.toml", class.read("assignment.toml") + "[grades]\nA = 70\nPass = 40\n");
    class.grade();
    let filled = |gradebook: &str| {
        let ran = export(&class, gradebook, &["--grades"]).exits(0);
        (class.read("out.csv"), ran.says("as grades").says("u0000003: below every grade"))
    };
    let canvas = CANVAS.replace("7.50,,", "7.50,A,").replace("u0000002,S,,", "u0000002,S,,Pass");
    assert_eq!(filled(CANVAS).0, canvas);
    let letters = BLACKBOARD.replace("40 Score] |9", "40 Letter] |9");
    assert_eq!(
        filled(&letters).0,
        letters.replacen("Needs Grading", "A", 1).replace("Needs Grading", "Pass")
    );
    let scaled = MOODLE.replace("\"Maximum grade\"", "Scale").replace("40.00", "\"B\nA\"");
    let (file, ran) = filled(&scaled);
    assert_eq!(file, scaled.replace("1@example.edu,", "1@example.edu,A"));
    ran.says("u0000002: the grade is not in Moodle's scale");
    for points in [MOODLE, BLACKBOARD] {
        export(&class, points, &["--grades"]).exits(2).says("does not take grades");
    }
}
