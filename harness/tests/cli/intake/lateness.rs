//! The late policy, slip days and grades, from the brief to `diff`.

use serde_json::json;

use super::class::{BOT, Class, DUE, GREEDY, work};
use crate::support::{Ran, Scratch};

/// As Blackboard names it. `time` is like `24-20-01-00`, in October 2026; `DUE` is `24-20-00-00`.
pub fn upload(class: &Class, id: &str, time: &str, bytes: impl AsRef<[u8]>) {
    class.hand_in(&format!("Lab_{id}_attempt_2026-10-{time}_{id}.zip"), bytes);
}

/// Students u0000001 and on, each with work that earns 100 at that time.
fn class(rules: &str, times: &[&str]) -> Class {
    let marking = "[marking]\nquality = 0\ncomparative = 100\npercentile = 0";
    let class = Class::new(&format!("{DUE}\n{rules}\n{marking}"));
    for (number, time) in (1..).zip(times) {
        let id = format!("u000000{number}");
        upload(&class, &id, time, work(&id, BOT));
    }
    class.write("assignment.toml", class.read("assignment.toml") + "benchmark_floor = 1\n");
    class
}

fn column(class: &Class, name: &str) -> Vec<String> {
    class.marks().values().map(|row| row[name].clone()).collect()
}

fn edit(class: &Class, from: &str, to: &str) {
    class.write("assignment.toml", class.read("assignment.toml").replace(from, to));
    class.grade();
}

#[test]
fn grace_hours_and_the_cap_are_applied_explained_and_named_by_diff() {
    let times = ["24-20-15-00", "24-20-15-01", "24-23-20-00", "25-09-00-00"];
    let class = class("grace_minutes = 15\nlate = '5% per hour'\nlate_cap = 90", &times);
    class.grade();
    // The clocks go back in the last one's night, which makes 14 hours of it.
    assert_eq!(column(&class, "total"), ["100.00", "90.00", "80.00", "30.00"]);
    let explain = |id| class.run(&["explain", id, "--for-student"]).exits(0);
    explain("u0000001").says("15 minutes late: is within the grace of 15 minutes");
    explain("u0000002")
        .says("15 minutes 1 second late")
        .says("the lower of 95.00 and the cap of 90");
    explain("u0000003").says("3 hours 20 minutes late: loses 20% (4 hours begun, at 5% each)");
    assert!(class.read("reports/feedback/u0000002.html").contains("the cap of 90"));
    assert!(
        !class.read("reports/marks.csv").contains("slip")
            && !class.path("reports/next/slip_days.csv").exists()
    );

    edit(&class, "late_cap = 90", "late_cap = '60%'");
    class.run(&["diff"]).exits(0).says("u0000002: 90.00 -> 60.00\n  `late_cap` 90 -> 60");
    edit(&class, "minutes = 15", "minutes = 20");
    class.run(&["diff"]).exits(0).says("60.00 -> 100.00").says("`grace_minutes` 15 -> 20");
    edit(&class, "per hour", "a day");
    class.run(&["diff"]).exits(0).says("`late` 5% per hour -> 5% per day");
}

#[test]
fn a_minute_is_not_called_a_day() {
    let class = class("late = '10%'", &["24-20-01-00"]);
    let intake = class.intake();
    let row = intake.expect("u0000001", "accepted", "1 minute late");
    assert_eq!([&row["seconds_late"], &row["days_late"]], [60, 1]);
    assert!(!row.to_string().contains("day late"));
}

#[test]
fn slip_days_are_spent_before_any_penalty_and_carried_to_the_next_assignment() {
    let times = ["24-19-00-00", "24-21-00-00", "27-10-00-00", "27-10-00-00", "29-10-00-00"];
    let first = class("slip_days = 2\nlate = '10%'\nmax_days_late = 4", &times);
    let roster =
        "student_id,Slip days\nu0000001,\nu0000002,\nu0000003,\nu0000004,5\nu0000005,\nu0000006,\n";
    first.write("roster.csv", roster);
    first.grade();
    assert_eq!(column(&first, "total"), ["100.00", "100.00", "90.00", "100.00", "0.00", ""]);
    assert_eq!(column(&first, "slip_days_used"), ["0", "1", "2", "3", "0", "0"]);
    assert_eq!(column(&first, "slip_days_left"), ["2", "1", "0", "2", "2", "2"]);
    let explained = first.run(&["explain", "u0000003", "--for-student"]).exits(0);
    explained.says("spends 2 slip days and loses 10% (1 day begun").says("2 used here, 0 left");

    assert_eq!(first.run(&["intake"]).exits(0).stderr, "");

    let next = class("slip_days = 2", &["26-10-00-00", "26-10-00-00", "24-20-00-01"]);
    next.write("slip_days.csv", first.read("reports/next/slip_days.csv"));
    upload(&next, "u0000001", "24-10-00-00", work("u0000001", "// early"));
    let intake = next.intake();
    let row = intake.expect("u0000001", "accepted", "spends 2 slip days");
    assert_eq!(row["slip_days"], json!({ "used": 2, "left": 0 }));
    assert_eq!(
        intake.expect("u0000002", "rejected", "with 1 slip day left")["slip_days"]["left"],
        1
    );
    intake.expect("u0000003", "rejected", "with 0 slip days left");
}

#[test]
fn the_autograder_applies_the_same_rules() {
    let class = class("slip_days = 3\nlate = 'accept'\nlate_cap = 1\n[grades]\nA = 70", &[]);
    class.write("slip_days.csv", "student_id,slip_days_left\nu0000001,1\n");
    class.write(&format!("work/{GREEDY}"), BOT);
    let users = json!([{ "email": "u0000001@example.edu" }]);
    class.write(
        "m.json",
        json!({ "created_at": "2026-10-26T10:00:00Z", "users": users }).to_string(),
    );
    let ran = class.run(&["autograde", "work", "--format", "gradescope", "--metadata", "m.json"]);
    let ran = ran.exits(0).says("spends 1 slip day and can earn at most 1").says("A from 70");
    assert_eq!(ran.json()["score"], 1.0);
}

#[test]
fn a_grade_goes_by_the_total_as_shown() {
    let class =
        class("[grades]\nB = 60\n'A+' = 70\nF = 0", &["24-10-00-00", "24-10-00-00", "25-10-00-00"]);
    class.write("roster.csv", "student_id\nu0000001\nu0000002\nu0000003\nu0000004\n");
    class.write(
        "overrides.csv",
        "student_id,exercise,mark\nu0000001,total,69.996\nu0000002,total,69.99\n",
    );
    class.grade();
    assert_eq!(column(&class, "grade"), ["A+", "B", "F", ""]);
    let explained = class.run(&["explain", "u0000002", "--for-student"]).exits(0);
    explained.says("for 69.99, by the scale A+ from 70, B from 60, F from 0");
    edit(&class, "= 70", "= 65");
    class.run(&["diff"]).exits(0).says("u0000002: still 69.99\n  grade B -> A+");
}

#[test]
fn an_extension_never_shortens_the_deadline() {
    let class = class("", &["24-12-00-00"]);
    class.write("extensions.csv", "student_id,deadline\nu0000001,2026-10-22 20:00\n");
    let intake = class.intake();
    intake.expect_clean("u0000001");
    assert!(intake.warnings()[0].contains("before the course's, so it is not used"));
}

#[test]
fn settings_and_tables_that_cannot_be_meant_stop_with_their_line() {
    for (rules, file, text, message) in [
        ("late_cap = 40", "", "", "toml:7: `late_cap` is set, but late work is rejected"),
        ("[grades]\nA = 70\nB = 70", "", "", "`A` and `B` both start at 70"),
        ("[grades]\nA = 170", "", "", "toml:8: 170 is out of range"),
        ("[grades]\n'=A1' = 70", "", "", "starts with a letter or digit"),
        (
            "[grades]\nA = 1\n[[exercise]]\nname = 'grade'\nkind = 'nim'",
            "",
            "",
            "toml:10: the name `grade`",
        ),
        ("", "roster.csv", "student_id,slip_days\nu0000001,1.5", "csv:2: `1.5` in `slip_days`"),
        ("", "slip_days.csv", "student_id,slip_days_used\nu0000001,1", "no `slip_days_left`"),
        ("", "waivers.csv", "student_id,reason\nu0000001,", "csv:2: `reason` is empty"),
    ] {
        let class = class(rules, &[]);
        class.write(if file.is_empty() { "unused" } else { file }, text);
        class.run(&["intake"]).exits(2).says(message).says("fix:");
    }
}

/// A kit whose deadline was `minutes` ago, and what `submit` says in it.
fn submitted(rules: &str, minutes: i64, roster: &str) -> (Scratch, Ran) {
    let due = jiff::Timestamp::now() - jiff::SignedDuration::from_mins(minutes);
    let intake = format!("[intake]\ndeadline = '{}'\n{rules}", due.strftime("%F %T"));
    let course = Scratch::course(&format!("{intake}\n[[exercise]]\nname = 'greedy'"));
    course.write("roster.csv", roster);
    course.run(&["release", "kit"]).exits(0);
    course.write(&format!("kit/{GREEDY}"), BOT);
    let ran = Ran::from(course.command(&["submit", "--id", "a1"]).current_dir(course.path("kit")));
    (course, ran)
}

#[test]
fn the_brief_and_submit_state_each_rule() {
    let rules = "grace_minutes = 30\nlate = '2%/hour'\nlate_cap = 40\nslip_days = 1\nroute = 'e-mail'\n\
                 forwarders = ['tutor@example.edu']\n[grades]\nA = 70\nF = 0";
    let (course, ran) = submitted(rules, 26 * 60, "");
    ran.exits(0)
        .says("spends 1 slip day and loses 4% (2 hours begun, at 2% each) and can earn at most 40")
        .says("If you have no slip days left, it loses 52%")
        .says("Grades: A from 70, F from 0.")
        .says("hand it in by e-mail");
    let brief = course.read("kit/BRIEF.md");
    for rule in [
        "loses 2% of its mark for each hour begun and can earn at most 40",
        "a grace of 30 minutes",
        "You have 1 slip day.",
        "**by e-mail**",
        "A from 70, F from 0",
    ] {
        assert!(brief.contains(rule), "{rule}: {brief}");
    }
    assert!(!course.read("kit/assignment.toml").contains("tutor"));
    submitted("grace_minutes = 30", 5, "").1.exits(0).says("within the grace of 30 minutes");
    submitted("slip_days = 1", 26 * 60, "").1.exits(1).says("with 1 slip day left");
}

#[test]
fn a_kit_does_not_refuse_slip_days_that_only_the_roster_knows() {
    let (course, ran) = submitted("", 26 * 60, "student_id,slip_days\na1,3\n");
    ran.exits(0).says("spends 2 slip days. If you have no slip days left, it is rejected.");
    assert!(course.read("kit/assignment.toml").contains("slip_days = \"roster\""));
}
