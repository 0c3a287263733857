//! Bulk downloads from Canvas, Moodle and Blackboard.

use super::class::{BOT, Class, DUE, GREEDY, work, zip};

pub const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (8),Bots (9),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,40.00,(read only)
\"Éa, Student\",11,001,u0000001,S,7.50,,7.50
\"B, Student\",12,002,u0000002,S,,,0.00
\"C, Student\",13,003,u0000003,S,,,0.00
\"Student, Test\",19,,abcdef,S,,,0.00
";

pub const MOODLE: &str = "\u{feff}\
Identifier,\"Full name\",\"Email address\",Grade,\"Maximum grade\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"\r
\"Participant 31\",\"Student Éa\",u0000001@example.edu,,40.00,\"Saturday, 24 October 2026, 7:59 PM\",-,\r
\"Participant 32\",\"Student B\",u0000002@example.edu,,40.00,\"Sunday, 25 October 2026, 7:30 PM\",-,\r
\"Participant 33\",\"Student C\",u0000003@example.edu,,40.00,-,-,\r
";

pub const BLACKBOARD: &str = "\
\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\t\"Total [Total Pts: up to 40 Score] |8\"\t\"Bots [Total Pts: 40 Score] |9\"
\"Éa\"\t\"Student\"\t\"e_a\"\t\"u0000001\"\t\"\"\t\"Needs Grading\"
\"B\"\t\"Student\"\t\"u0000002\"\t\"\"\t\"\"\t\"Needs Grading\"
\"C\"\t\"Student\"\t\"u0000003\"\t\"\"\t\"\"\t\"\"
";

#[test]
fn each_download_is_joined_to_ids_zipped_or_unpacked() {
    // The first zip names nobody, so only the gradebook can tell whose it is.
    let zips = [zip(&[(GREEDY, BOT)]), work("u0000002", BOT)];
    for (gradebook, names) in [
        (CANVAS, ["éastudent_11_501_bots.zip", "bstudent_LATE_12_502_u0000002-1.zip"]),
        (
            MOODLE,
            [
                "Student Éa_31_assignsubmission_file/bots.zip",
                "Student B_32_assignsubmission_file_/u0000002.zip",
            ],
        ),
        (
            MOODLE,
            [
                "Student Éa_31_assignsubmission_file_bots.zip",
                "Student B_32_assignsubmission_file_u0000002.zip",
            ],
        ),
        (
            BLACKBOARD,
            [
                "Lab_2_e_a_attempt_2026-10-24-19-59-00_bots.zip",
                "Lab_2_u0000002_attempt_2026-10-25-19-30-00_u0000002.zip",
            ],
        ),
    ] {
        let files: Vec<_> = names.into_iter().zip(zips.clone()).collect();
        let (zipped, unpacked) = (Class::new(DUE), Class::new(DUE));
        zipped.write("roster.csv", gradebook);
        zipped.hand_in("COURSE-Bots-77.zip", zip(&files));
        unpacked
            .write("roster.csv", "student_id,name\nu0000001,Student Éa\nu0000002,\nu0000003,\n");
        unpacked.hand_in("gradebook.csv", gradebook);
        files.iter().for_each(|(name, bytes)| unpacked.hand_in(name, bytes));
        let direct = zipped.intake_with(&["--submissions", "submissions/COURSE-Bots-77.zip"]);
        for intake in [zipped.intake(), direct, unpacked.intake()] {
            let row = intake.expect("u0000001", "accepted", "should be named u0000001.zip");
            assert!(row["name"].as_str().unwrap().contains("Éa"));
            intake.expect("u0000002", "rejected", "late");
            intake.expect("u0000003", "missing", "nothing");
            assert_eq!((intake.ids().len(), intake.warnings().len()), (3, 0));
        }
    }
}

#[test]
fn canvas_needs_a_gradebook_only_for_work_that_names_nobody() {
    let class = Class::new("strict = true");
    class.hand_in("astudent_11_501_u0000001-1.zip", work("u0000001", BOT));
    class.hand_in("anon_aB1cD_502_u0000002.zip", work("u0000002", BOT));
    class.hand_in("cstudent_13_503_bots.zip", zip(&[(GREEDY, BOT)]));
    let intake = class.intake();
    intake.expect("u0000001", "accepted", "renamed");
    intake.expect_clean("u0000002");
    intake.expect("unknown-cstudent-13-503-bots", "needs-attention", "put the gradebook");
}

#[test]
fn a_penalty_for_canvas_lateness_waits_for_the_time() {
    let class = Class::new(&format!("{DUE}\nlate = '10%'"));
    class.hand_in("astudent_LATE_11_501_u0000001.zip", work("u0000001", BOT));
    class.intake().expect("u0000001", "needs-attention", "`handed_in` column");
    class.write("extensions.csv", "student_id,deadline,handed_in\nu0000001,,2026-10-26 09:00\n");
    class.intake().expect("u0000001", "accepted", "loses 20%");
}

#[test]
fn blackboard_attempts_are_told_apart_by_time() {
    let class = Class::new(DUE);
    for (time, source) in [("23-10-00-00", "// early"), ("24-19-00-00", BOT), ("24-21-00-00", "")] {
        let stem = format!("Bots_u0000001_attempt_2026-10-{time}");
        class.hand_in(&format!("{stem}.txt"), "Name: Student A (u0000001)");
        class.hand_in(&format!("{stem}_u0000001.zip"), work("u0000001", source));
    }
    let intake = class.intake();
    let row = intake.expect("u0000001", "accepted", "of 3 attempts");
    assert_eq!(row["origin"], "Bots_u0000001_attempt_2026-10-24-19-00-00_u0000001.zip");
}

#[test]
#[ignore = "needs BOTMARK_TEST_DATA"]
fn the_reference_downloads_are_joined_through_their_gradebooks() {
    let data = std::path::PathBuf::from(std::env::var("BOTMARK_TEST_DATA").unwrap()).join("lms");
    for (gradebook, names, third) in [
        ("canvas/gradebook-export.csv", "canvas/download-names.txt", "accepted"),
        ("canvas/gradebook-export-bom-semicolon.csv", "canvas/download-names.txt", "accepted"),
        ("moodle/worksheet.csv", "moodle/download-names.txt", "accepted"),
        ("moodle/worksheet.csv", "moodle/download-names-flat.txt", "accepted"),
        ("moodle/worksheet-dates-crlf.csv", "moodle/download-names-before-4.1.txt", "accepted"),
        ("blackboard/gradecentre-download.csv", "blackboard/download-names.txt", "missing"),
        ("blackboard/gradecentre-download.xls", "blackboard/download-names.txt", "missing"),
    ] {
        let class = Class::new("deadline = '2026-05-08 12:15'\ntime_zone = 'Europe/London'");
        class.write("roster.csv", std::fs::read(data.join(gradebook)).unwrap());
        for name in std::fs::read_to_string(data.join(names)).unwrap().lines() {
            class.hand_in(name, zip(&[(GREEDY, BOT)]));
        }
        let intake = class.intake();
        assert_eq!(intake.ids(), ["u0000003", "u1234567", "u2345678", "u4567890"], "{gradebook}");
        intake.expect("u0000003", third, "");
        intake.expect("u1234567", "accepted", "");
        // That worksheet gives this student a later due date.
        let status = if gradebook.contains("dates") { "needs-attention" } else { "rejected" };
        intake.expect("u2345678", status, "late");
    }
}
