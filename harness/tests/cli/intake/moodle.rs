//! Moodle's worksheet under its several settings and languages, and its teams.

use std::io::Read;

use super::class::{BOT, Class, DUE, GREEDY, work, zip};
use super::export::{export, graded};
use super::groups::expect_group;
use crate::support::Scratch;

const ENGLISH: &str = "\
Identifier|Full name|Email address|Status|Grade|Maximum grade|Grade can be changed|Last modified (submission)|Last modified (grade)
Participant 41|Student A|a@example.edu|Draft (not submitted) -  - ||20|Yes|Saturday, 24 October 2026, 7:00 PM|-
Participant 42|Student B|b@example.edu|Submitted for grading - 1 day late -  - ||20|No|Sunday, 25 October 2026, 7:30 PM|-
Participant 43|Student C|c@example.edu|Submitted for grading - Extension granted until: Monday, 26 October 2026, 8:00 PM -  - ||20|Yes|Sunday, 25 October 2026, 7:30 PM|-
Participant 44|Student D|d@example.edu|Submitted for grading - 40 secs late -  - ||20|Yes|Saturday, 24 October 2026, 8:00 PM|-";

const GERMAN: &str = "\
ID|Vollständiger Name|E-Mail-Adresse|Status|Bewertung|Bestwertung|Bewertung kann geändert werden|Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)
Teilnehmer/in41|Student A|a@example.edu|Entwurf (nicht abgegeben) -  - ||20|Ja|Samstag, 24. Oktober 2026, 19:00|-
Teilnehmer/in42|Student B|b@example.edu|Zur Bewertung abgegeben - 1 Tag zu spät -  - ||20|Nein|Sonntag, 25. Oktober 2026, 19:30|-
Teilnehmer/in43|Student C|c@example.edu|Zur Bewertung abgegeben - Verlängertes Abgabeende bis: Montag, 26. Oktober 2026, 20:00 -  - ||20|Ja|Sonntag, 25. Oktober 2026, 19:30|-
Teilnehmer/in44|Student D|d@example.edu|Zur Bewertung abgegeben - 40 Sekunden zu spät -  - ||20|Ja|Samstag, 24. Oktober 2026, 20:00|-";

const ALL: [usize; 9] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const REVERSED: [usize; 9] = [8, 7, 6, 5, 4, 3, 2, 1, 0];
const BLIND: [usize; 7] = [0, 3, 4, 5, 6, 7, 8];

/// These columns of the table, as CSV.
fn worksheet(table: &str, columns: &[usize]) -> String {
    let row = |line: &str| {
        let cells: Vec<&str> = line.split('|').collect();
        columns.iter().map(|&index| format!("\"{}\"", cells[index])).collect::<Vec<_>>().join(",")
    };
    table.lines().map(|line| row(line) + "\n").collect()
}

fn class_with(worksheet: &str, label: fn(char) -> String) -> Class {
    let class = Class::new(DUE);
    class.hand_in("worksheet.csv", worksheet);
    for (number, letter) in (1..).zip('A'..='D') {
        let (id, label) = (format!("u000000{number}"), label(letter));
        class.hand_in(&format!("{label}_4{number}_assignsubmission_file/{id}.zip"), work(&id, BOT));
    }
    class
}

fn named(letter: char) -> String {
    format!("Student {letter}")
}

#[test]
fn times_drafts_and_extensions_come_by_participant_number() {
    for table in [ENGLISH, GERMAN] {
        for class in [
            class_with(&worksheet(table, &ALL), named),
            class_with(&worksheet(table, &REVERSED), named),
            class_with(&worksheet(table, &BLIND), |_| "Participant".into()),
        ] {
            let intake = class.intake();
            intake.expect("u0000001", "accepted", "draft");
            intake.expect("u0000002", "rejected", "late");
            intake.expect("u0000003", "needs-attention", "Moodle gives until 2026-10-26 20:00");
            intake.expect("u0000004", "accepted", "Moodle says `40 ");
        }
    }
}

#[test]
fn extensions_csv_grants_or_denies_moodles_extension() {
    let class = class_with(&worksheet(ENGLISH, &ALL), named);
    for (deadline, status) in [("2026-10-26 20:00", "accepted"), ("2026-10-24 20:00", "rejected")] {
        class.write("extensions.csv", format!("student_id,deadline\nu0000003,{deadline}\n"));
        assert_eq!(class.intake().row("u0000003")["status"], status);
    }
}

#[test]
fn a_time_that_the_worksheet_lacks_is_not_on_time() {
    let table = ENGLISH
        .replace("Saturday, 24 October 2026, 7:00 PM", "-")
        .replace("Participant 44", "Participant 54")
        .replace("No|Sunday, 25 October", "No|25 lokakuuta")
        .replace("Monday, 26 October", "26 lokakuuta");
    let class = class_with(&worksheet(&table, &ALL), named);
    let intake = class.intake();
    intake.expect("u0000001", "needs-attention", "older than the download");
    intake.expect("u0000002", "needs-attention", "is not a date");
    intake.expect("u0000003", "needs-attention", "a deadline of its own");
    intake.expect("u0000004", "needs-attention", "no row that gives its time");
    class.write("extensions.csv", "student_id,deadline,handed_in\nu0000002,,2026-10-24 19:00\n");
    class.intake().expect("u0000002", "accepted", "from extensions.csv");
}

#[test]
fn an_address_joins_through_the_roster_but_a_typed_one_does_not() {
    let class = Class::new("");
    class.hand_in("worksheet.csv", worksheet(ENGLISH, &ALL));
    class.hand_in("Student A_41_assignsubmission_file/greedy_bot.rs", BOT);
    let unknown = "unknown-student-a-41-assignsubmission-file";
    class.intake().expect(unknown, "needs-attention", "put a@example.edu in the `email` column");
    class.write("roster.csv", "student_id,email\nu0000001,a@example.edu\n");
    class.intake().expect("u0000001", "accepted", "");
    let typed = "Identifier,Grade,Last modified (submission),Online text,Last modified (grade)\n\
                 Participant 41,,-,a@example.edu,-\n";
    class.hand_in("worksheet.csv", typed);
    class.intake().expect(unknown, "needs-attention", "blind marking");
}

#[test]
fn a_login_with_an_apostrophe_is_marked_and_exported() {
    let class = Scratch::greedy();
    let sheet = worksheet(&ENGLISH.replace("a@example", "o'a@example"), &ALL);
    class.write("submissions/worksheet.csv", &sheet);
    class.hand_in("Student A_41_assignsubmission_file", "a.zip", "not a zip");
    class.run(&["grade"]).exits(0);
    assert_eq!(class.marks()["o_a"]["status"], "rejected");
    class.run(&["export", "--into", "submissions/worksheet.csv", "--out", "out.csv"]).exits(0);
    assert_eq!(class.read("out.csv"), sheet.replacen("\"\"", "\"0.00\"", 1));
}

#[test]
fn export_fills_a_worksheet_in_any_language_and_order_but_not_a_locked_row() {
    let class = graded(&[("u0000001", Some(72.5)), ("u0000002", Some(50.0))]);
    for (table, mark) in [(ENGLISH, "14.50"), (GERMAN, "14,50")] {
        let table = table.replace("|a@", "|u0000001@").replace("|b@", "|u0000002@");
        for columns in [&ALL, &REVERSED, &[4, 0, 1, 2, 3, 5, 6, 7, 8]] {
            export(&class, worksheet(&table, columns), &[])
                .exits(0)
                .says("u0000002: locked in Moodle")
                .says("Wrote 1 of 2")
                .says("before any feedback files");
            let filled = table.replacen("||", &format!("|{mark}|"), 1);
            assert_eq!(class.read("out.csv"), worksheet(&filled, columns));
        }
    }
}

/// Participants 1 to 6, in groups whose numbers are also participants'.
fn teams() -> Class {
    let class = Class::new(DUE);
    let mut table = "Identifier|Full name|ID number|Status|Group|Grade|Maximum grade|\
                     Last modified (submission)|Last modified (grade)\n"
        .to_owned();
    let groups = ["Red_Team", "Red_Team", "Blue", "Blue", "Default group", "Default group"];
    for (number, group) in (1..).zip(groups) {
        table += &format!(
            "Participant {number}|Student {number}|u000000{number}|Submitted -  - |{group}||20|2026-10-24 19:00|-\n"
        );
    }
    class.write("roster.csv", worksheet(&table, &ALL));
    class.hand_in("Red Team_3_assignsubmission_file/greedy_bot.rs", BOT);
    class
}

#[test]
fn a_teams_work_marks_and_feedback_go_to_its_members() {
    let class = teams();
    // Those in no group are not a group, so this is one student's.
    class.hand_in("u0000005.zip", work("u0000005", BOT));
    let intake = class.intake();
    expect_group(&intake, "Red_Team", &["u0000001", "u0000002"], "accepted");
    intake.expect("u0000003", "missing", "nothing");
    intake.expect("u0000006", "missing", "nothing");
    assert_eq!(intake.row("u0000002")["handed_in"], "2026-10-24T19:00:00+01:00");

    let feedback = || {
        class.grade();
        let file = std::fs::File::open(class.path("reports/feedback-moodle.zip")).unwrap();
        let (mut zip, mut page) = (zip::ZipArchive::new(file).unwrap(), String::new());
        assert_eq!(zip.len(), 1);
        let name = "u0000001_3_assignsubmission_file_/feedback.html";
        zip.by_name(name).unwrap().read_to_string(&mut page).unwrap();
        page
    };
    assert_eq!(feedback(), class.read("reports/feedback/u0000001.html"));
    class
        .run(&["export", "--into", "roster.csv", "--out", "out.csv"])
        .exits(0)
        .says("Wrote 3 of 6");
    class
        .write("overrides.csv", "student_id,exercise,mark,reason\nu0000001,greedy,10,Did little\n");
    assert!(feedback().contains("different results"));
}

#[test]
fn the_default_groups_work_waits_for_groups_csv() {
    let class = teams();
    class.hand_in("Default group_assignsubmission_file_a.zip", zip(&[(GREEDY, BOT)]));
    expect_group(&class.intake(), "Default group", &["u0000005", "u0000006"], "needs-attention");
    class.write("groups.csv", "student_id,group\nu0000006,Default group\n");
    let intake = class.intake();
    expect_group(&intake, "Default group", &["u0000006"], "accepted");
    intake.expect("u0000005", "missing", "nothing");
}

#[test]
fn a_number_under_another_name_is_not_the_participants() {
    let class = Class::new("");
    class.write("roster.csv", worksheet(&ENGLISH.replace("|a@", "|u0000001@"), &ALL));
    class.hand_in("Pilots_41_assignsubmission_file/u0000001.zip", work("u0000001", BOT));
    let intake = class.intake();
    intake.expect("u0000001", "missing", "nothing");
    intake.expect(intake.ids()[1], "needs-attention", "number 41 is Student A");
    class.write("groups.csv", "student_id,group\nu0000001,Pilots\nu0000007,Pilots\n");
    expect_group(&class.intake(), "Pilots", &["u0000001", "u0000007"], "accepted");
}
