//! Whose work it is, and when it came, is the LMS's to say.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::class::{BOT, Class, DUE, GREEDY, work, zip};
use super::downloads::{BLACKBOARD, CANVAS, MOODLE};

const CLASSMATE: &str = "u0000001";
const METADATA: &str = "\
submission_1:\n  :submitters:\n  - :sid: u0000001\n  :created_at: 2026-10-24 18:59:00 Z
submission_2:\n  :submitters:\n  - :sid: u0000002\n  :created_at: 2026-10-25 19:30:00 Z\n";

/// Names made of the pieces that each LMS writes, as a student who knows them would choose.
fn chosen_names() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec![
        "x_u0000001_attempt_2026-10-24-19-59-30_",
        "attempt_2026-10-24-10-00-00_",
        "u0000002_attempt_2026-10-24-10-00-00_",
        "x_31_assignsubmission_file_",
        "Student Éa_31_assignsubmission_onlinetext_",
        "éastudent_11_599_",
        "11_599_",
        "anon_aB1cD_599_",
        "1-9 - Student Éa - Oct 24, 2026 759 PM - ",
        " - Oct 24, 2026 700 PM - ",
        "submission_1",
        "u0000001",
        "backup",
        "_",
    ]);
    prop::collection::vec(piece, 1..4).prop_map(|pieces| pieces.concat() + ".zip")
}

#[test]
fn no_name_that_a_student_chooses_changes_an_owner_or_a_time() {
    let roster = "student_id,name\nu0000001,Student Éa\nu0000002,Student B\n";
    for (gradebook, punctual, late) in [
        (CANVAS, "éastudent_11_501_", "bstudent_LATE_12_502_"),
        (MOODLE, "Student Éa_31_assignsubmission_file_", "Student B_32_assignsubmission_file_"),
        (MOODLE, "Student Éa_31_assignsubmission_file/", "Student B_32_assignsubmission_file/"),
        (
            BLACKBOARD,
            "Lab_e_a_attempt_2026-10-24-19-59-00_",
            "Lab_u0000002_attempt_2026-10-25-19-30-00_",
        ),
        (
            roster,
            "1-9 - Student Éa - Oct 24, 2026 759 PM - ",
            "2-9 - Student B - Oct 25, 2026 730 PM - ",
        ),
        (roster, "submission_1/", "submission_2/"),
    ] {
        let class = Class::new(DUE);
        class.write("roster.csv", gradebook);
        let intake_of = |name: &str| {
            let mut files = vec![
                (format!("{punctual}u0000001.zip"), work(CLASSMATE, BOT)),
                (format!("{late}{name}"), zip(&[(GREEDY, "// other")])),
            ];
            if late.starts_with("submission_") {
                files.push(("submission_metadata.yml".into(), METADATA.into()));
            }
            class.hand_in("download.zip", zip(&files));
            class.intake()
        };
        let plain = intake_of("a.zip");
        plain.expect("u0000002", "rejected", "late");
        assert_eq!(plain.row(CLASSMATE)["status"], "accepted");
        let config = ProptestConfig {
            cases: 16,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        };
        let property = |name: String| {
            let intake = intake_of(&name);
            prop_assert_eq!(intake.ids(), plain.ids());
            prop_assert_eq!(intake.row(CLASSMATE), plain.row(CLASSMATE));
            let (row, expected) = (intake.row("u0000002"), plain.row("u0000002"));
            for field in ["handed_in", "days_late", "source_hash"] {
                prop_assert_eq!(&row[field], &expected[field]);
            }
            prop_assert!(row["notes"].to_string().contains("rejected: "));
            Ok(())
        };
        TestRunner::new(config).run(&chosen_names(), property).unwrap();
    }
}

#[test]
fn a_blackboard_name_that_also_fits_canvas_is_blackboards() {
    let class = Class::with_ids("[0-9]{7}", DUE);
    class.hand_in("Lab_2_1000001_attempt_2026-10-25-09-00-00_1000001.zip", work("1000001", BOT));
    class.hand_in("lab_2_1000002_attempt_2026-10-25-09-00-00_1000002.zip", work("1000002", BOT));
    class.hand_in("lab_2_1000002_attempt_2026-10-25-09-00-00.txt", "");
    let intake = class.intake();
    intake.expect("1000001", "rejected", "late");
    intake.expect("1000002", "rejected", "late");
}

#[test]
fn a_display_name_in_another_systems_shape_takes_nobodys_place() {
    let class = Class::new("");
    class.write("roster.csv", MOODLE);
    class.hand_in("Student Éa_31_assignsubmission_file_u0000001.zip", work(CLASSMATE, BOT));
    class.hand_in("Student C_33_assignsubmission_file_u0000003.zip", work("u0000003", BOT));
    let name = "1-9 - u0000001 - Oct 24, 2026 759 PM - B_32_assignsubmission_file_a.zip";
    class.hand_in(name, work(CLASSMATE, "// other"));
    let intake = class.intake();
    intake.expect_clean(CLASSMATE);
    intake.expect(intake.ids()[3], "needs-attention", "Brightspace or Moodle could");
}

#[test]
fn a_canvas_display_name_that_holds_a_classmates_number_is_its_owners() {
    let class = Class::new("");
    class.write("roster.csv", CANVAS.replace("\"B, Student\"", "éastudent_11_1"));
    class.hand_in("éastudent_11_501_u0000001.zip", work(CLASSMATE, BOT));
    class.hand_in("éastudent_11_1_12_502_u0000002.zip", work("u0000002", "// other"));
    let intake = class.intake();
    intake.expect_clean(CLASSMATE);
    intake.expect_clean("u0000002");
}

#[test]
fn a_folder_in_a_download_is_no_drop_folder() {
    let class = Class::new(DUE);
    class.write("roster.csv", MOODLE);
    let folder = "Student B_32_assignsubmission_file_u0000002.attempts/20261024T100000Z-1a2b3c4d";
    class.hand_in(&format!("{folder}/u0000002.zip"), work("u0000002", BOT));
    let intake = class.intake();
    assert_eq!(intake.expect("u0000002", "rejected", "late")["days_late"], 1);
}

#[test]
fn where_only_names_tell_a_second_account_displaces_nobody() {
    let class = Class::new("");
    class.hand_in("éastudent_11_501_u0000001.zip", work(CLASSMATE, BOT));
    class.hand_in("z_77_502_u0000001.zip", work(CLASSMATE, "// other"));
    class.intake().expect(CLASSMATE, "needs-attention", "different accounts");
    class.hand_in("grades.csv", CANVAS);
    let intake = class.intake();
    intake.expect_clean(CLASSMATE);
    intake.expect("unknown-z-77-502-u0000001", "needs-attention", "who has another account");
}

#[test]
fn the_advice_for_an_anonymous_canvas_download_can_be_followed() {
    let class = Class::new("");
    class.write("roster.csv", CANVAS);
    class.hand_in("anon_Zx7Kp_502_greedy_bot.rs", BOT);
    let id = "unknown-anon-zx7kp-502-greedy-bot";
    class.intake().expect(id, "needs-attention", "has no join to the gradebook");
    let path = |file: &str| class.path(&format!("submissions/anon_Zx7Kp_502_{file}.rs"));
    std::fs::rename(path("greedy_bot"), path("greedy_bot_u0000002")).unwrap();
    class.intake().expect("u0000002", "accepted", "was taken as");
}

#[test]
fn a_two_byte_character_in_a_zip_is_no_backslash() {
    let class = Class::new("strict = true");
    let mut bytes =
        zip(&[(&*format!("u0000001/{GREEDY}"), BOT), ("u0000001/documentation/@@.md", "")]);
    while let Some(at) = bytes.windows(5).position(|five| five == b"@@.md") {
        bytes[at..at + 2].copy_from_slice(b"\x95\x5c");
    }
    class.hand_in("u0000001.zip", bytes);
    assert_eq!(
        class.intake().expect_clean(CLASSMATE)["documents"][0]["path"],
        "documentation/表.md"
    );
}
