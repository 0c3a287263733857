//! One hand-in for several students: `groups.csv`, and Canvas's group files.

use super::class::{BOT, Class, DUE, GREEDY, Intake, work, zip};
use super::downloads::CANVAS;

const GROUPS: &str = "student_id,group\nu0000001,Team 1\nu0000002,team 1\nu0000003,Team 2\n\
                      u0000004,Team 2\nu0000005,\n";

/// Asserts that they are the group's only members, and that their rows differ only in who they are.
#[track_caller]
pub fn expect_group(intake: &Intake, group: &str, members: &[&str], status: &str) {
    let mut found = intake.ids();
    found.retain(|id| intake.row(id)["group"] == group);
    assert_eq!(found, members, "{intake:#?}");
    for id in members {
        let (row, first) = (intake.row(id), intake.row(members[0]));
        assert_eq!(row["status"], status, "{row:#}");
        for field in ["origin", "handed_in", "penalty_percent", "notes", "source_hash"] {
            assert_eq!(row[field], first[field]);
        }
    }
}

fn attempt(class: &Class, id: &str, day: u8, source: &str) {
    class.hand_in(&format!("Lab_{id}_attempt_2026-10-{day}-19-00-00_{id}.zip"), work(id, source));
}

#[test]
fn work_named_after_the_group_or_any_member_is_every_members() {
    for name in ["Team 1", "team_1", "TEAM1", "u0000001", "u0000002"] {
        let class = Class::new("strict = true");
        class.write("groups.csv", GROUPS);
        class.hand_in(&format!("{name}.zip"), work(name, BOT));
        class.hand_in("u0000005.zip", work("u0000005", BOT));
        let intake = class.intake();
        expect_group(&intake, "Team 1", &["u0000001", "u0000002"], "accepted");
        expect_group(&intake, "Team 2", &["u0000003", "u0000004"], "missing");
        assert!(intake.expect_clean("u0000005")["group"].is_null());
        intake.expect_clean("u0000002");
    }
}

#[test]
fn naming_a_file_adds_no_classmate() {
    let class = Class::new("");
    class.write("groups.csv", GROUPS);
    class.hand_in("u0000001+u0000002.zip", zip(&[(GREEDY, BOT)]));
    class.hand_in("u0000005_u0000003.zip", zip(&[(GREEDY, BOT)]));
    class.hand_in("Lab_u0000006_attempt_2026-10-20-19-00-00_Team 2.zip", work("Team 2", BOT));
    let intake = class.intake();
    expect_group(&intake, "Team 1", &["u0000001", "u0000002"], "accepted");
    intake.expect("u0000003", "missing", "nothing");
    intake.expect("u0000004", "missing", "nothing");
    intake.expect("u0000006", "needs-attention", "more than one student id");
    intake.expect("unknown-u0000005-u0000003", "needs-attention", "more than one student id");
}

#[test]
fn one_attempt_counts_for_the_group_and_so_does_one_members_extension() {
    let class = Class::new(&format!("{DUE}\nlate = '10%'"));
    class.write("groups.csv", GROUPS);
    attempt(&class, "u0000001", 23, "// early");
    attempt(&class, "u0000002", 24, BOT);
    attempt(&class, "u0000003", 26, BOT);
    let intake = class.intake();
    expect_group(&intake, "Team 1", &["u0000001", "u0000002"], "accepted");
    intake.expect("u0000001", "accepted", "of 2 attempts, Lab_u0000002");
    assert_eq!(intake.row("u0000004")["penalty_percent"], 20.0);

    class.write("extensions.csv", "student_id,deadline\nu0000004,2026-10-27\n");
    let intake = class.intake();
    expect_group(&intake, "Team 2", &["u0000003", "u0000004"], "accepted");
    let row = intake.expect("u0000003", "accepted", "extension counts for the whole group");
    assert_eq!(row["penalty_percent"], 0.0);
}

#[test]
fn each_member_spends_their_own_slip_days_and_all_share_a_waiver() {
    let class = Class::new(DUE);
    class.write("groups.csv", GROUPS);
    let days = "student_id,slip_days\nu0000001,1\nu0000002,3\nu0000003,3\nu0000004,0\n";
    class.write("roster.csv", days);
    attempt(&class, "u0000002", 25, BOT);
    attempt(&class, "u0000003", 25, BOT);
    attempt(&class, "u0000003", 30, "// too late for both");
    let marks = class.grade();
    let column = |name: &str| Vec::from_iter(marks.values().take(4).map(|row| row[name].clone()));
    assert_eq!(column("status"), ["marked", "marked", "marked", "rejected"]);
    assert_eq!(column("slip_days_left"), ["0", "2", "2", "0"]);

    class.write("waivers.csv", "student_id,reason\nu0000003,The LMS was down\n");
    let intake = class.intake();
    intake.expect("u0000004", "accepted", "waived");
    assert!(intake.warnings().iter().all(|it| !it.contains("waivers")), "{intake:#?}");
    // A punctual attempt is not given up for one that only some members can pay for.
    attempt(&class, "u0000004", 23, "// punctual");
    expect_group(&class.intake(), "Team 2", &["u0000003", "u0000004"], "accepted");
}

#[test]
fn a_canvas_groups_file_gives_each_member_a_row_in_the_gradebook() {
    let class = Class::new("");
    class.write("roster.csv", CANVAS);
    // The `_12_` is part of the group's name, though 12 is also a user.
    class.hand_in("pair_12_11_501_u0000003.zip", "not a zip");
    class.write("groups.csv", "student_id,group\nu0000001,Pair_12\nu0000003,Pair_12\n");
    let intake = class.intake();
    expect_group(&intake, "Pair_12", &["u0000001", "u0000003"], "rejected");
    intake.expect("u0000002", "missing", "nothing");
    assert_eq!(intake.row("u0000003")["name"], "C, Student");
    class.grade();
    class.run(&["export", "--into", "roster.csv", "--out", "out.csv"]).exits(0);
    let filled = CANVAS.replace("7.50,,", "7.50,0.00,").replace("3,S,,", "3,S,,0.00");
    assert_eq!(class.read("out.csv"), filled);
}

#[test]
fn a_canvas_groups_file_is_pointed_out_until_the_group_is_listed() {
    let class = Class::new("");
    class.write("roster.csv", CANVAS);
    class.hand_in("pilots_11_501_greedy_bot.rs", BOT);
    class.intake().expect("u0000001", "needs-attention", "under that name in groups.csv");
    class.write("groups.csv", "student_id,group\nu0000001,Pilots\nu0000002,Pilots\n");
    expect_group(&class.intake(), "Pilots", &["u0000001", "u0000002"], "accepted");
}

#[test]
fn a_doubtful_row_of_groups_csv_stops_the_command() {
    for (rows, message) in [
        ("u0000001,A\nU0000001,B", "csv:3: `U0000001` is in both `A` and `B`"),
        ("1,A", "csv:2: `1` is not on the roster"),
        ("u0000001,u0000002\nu0000002,B", "csv:2: the group `u0000002` has the id"),
    ] {
        let class = Class::new("");
        class.write("groups.csv", format!("student_id,group\n{rows}"));
        class.run(&["intake"]).exits(2).says(message).says("fix:");
    }
}
