//! Downloads from outside the project, Moodle's among them as a running site wrote them.

use std::path::PathBuf;

use super::class::{Class, Intake};
use super::export::{export, graded};
use super::groups::expect_group;

fn sample(name: &str) -> PathBuf {
    PathBuf::from(std::env::var("BOTMARK_TEST_DATA").unwrap()).join("cases/downloads").join(name)
}

fn intake(name: &str, groups: &str) -> Intake {
    let class = Class::new("deadline = '2026-12-20 20:00'\ntime_zone = 'Europe/London'");
    class.copy(&sample(name), "submissions");
    class.write("groups.csv", format!("student_id,group\n{groups}"));
    class.intake()
}

#[test]
#[ignore = "needs BOTMARK_TEST_DATA"]
fn moodles_own_downloads_give_times_extensions_drafts_and_teams() {
    for name in ["plain", "flat", "email-only", "blind", "german", "german-no-decimals"] {
        let intake = intake(&format!("moodle-{name}"), "");
        assert_eq!(intake.row("u9000001")["status"], "accepted");
        intake.expect("u9000006", "needs-attention", "Moodle gives until 2026-12-22 20:00");
        intake.expect("u9000007", "rejected", "late");
        let notes = intake.row("u9000005")["notes"].to_string();
        assert_eq!(notes.contains("draft"), ["plain", "german"].contains(&name));
    }
    let teams = intake("moodle-team", "");
    expect_group(&teams, "Team A", &["u9000005", "u9000006"], "accepted");
    expect_group(&teams, "Team B", &["u9000001", "u9000002"], "accepted");
    expect_group(&teams, "Team C", &["u9000003", "u9000004"], "accepted");
    teams.expect("u9000007", "needs-attention", "pools everyone");
}

#[test]
#[ignore = "needs BOTMARK_TEST_DATA"]
fn the_other_systems_samples_go_to_the_right_students() {
    for name in ["gradescope-export", "brightspace"] {
        let intake = intake(name, "");
        let statuses: Vec<_> = intake.ids().iter().map(|id| &intake.row(id)["status"]).collect();
        assert_eq!(statuses, ["accepted", "rejected", "accepted"]);
        assert_eq!(intake.ids(), ["u9000001", "u9000002", "u9000003"]);
    }
    let groups = intake("canvas-group", "u9000001,Team A\nu9000002,Team A\nu9000003,Team B\n");
    expect_group(&groups, "Team A", &["u9000001", "u9000002"], "accepted");
    expect_group(&groups, "Team B", &["u9000003"], "accepted");
    let anonymous = intake("canvas-anonymous", "");
    anonymous.expect(anonymous.ids()[1], "needs-attention", "no join to the gradebook");
    assert_eq!(intake("git-clones", "").ids(), ["u9000002", "unknown-bots-ann-gh"]);
    intake("zips", "").expect_clean("u9000006");
}

#[test]
#[ignore = "needs BOTMARK_TEST_DATA"]
fn the_sample_gradebooks_take_marks() {
    let class = graded(&[("u9000001", Some(14.85)), ("u9000008", Some(50.0))]);
    for (file, message, cell) in [
        ("moodle-german/worksheet.csv", "u9000008: locked", ",\"2,97\",\"20,00\","),
        ("moodle-german-no-decimals/worksheet.csv", "`Bewertung`, out of 20", ",\"2,97\",20,"),
        ("brightspace/grades.csv", "`Bots`, out of 20", ",2.97,#"),
        ("canvas-anonymous/grades.csv", "anonymous work", "u9000001,A,N/A"),
    ] {
        export(&class, std::fs::read(sample(file)).unwrap(), &[]).exits(0).says(message);
        assert!(class.read("out.csv").contains(cell), "{file}");
    }
}
