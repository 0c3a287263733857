//! `botmark submit`, from a kit to the instructor's marks.

use std::fs;

use crate::support::{GREEDY, Ran, Scratch, WANDER, bot, files};

const ZIP: &str = "kit/u1234567.zip";

/// A course with these hand-in rules, and in `kit/` a student's work on it.
fn course(intake: &str) -> Scratch {
    let course = Scratch::course(&format!(
        "[intake]\nstudent_id = 'u\\d{{7}}'\n{intake}\n[[exercise]]\nname = 'greedy'"
    ));
    course.run(&["release", "kit"]).exits(0);
    course.write(&format!("kit/{GREEDY}"), bot(WANDER));
    course
}

fn submit(course: &Scratch, args: &[&str]) -> Ran {
    Ran::from(course.command(&["submit"]).args(args).current_dir(course.path("kit")))
}

fn nothing_arrived(course: &Scratch) -> bool {
    files(&course.path("submissions")).is_empty()
}

#[test]
fn a_strict_course_takes_the_zip_with_no_notes_and_it_holds_only_the_work() {
    let course = course("strict = true\ndeclaration = 'Mine.'\ndrop_folder = 'submissions'");
    course.write("kit/documentation/design.md", "Why.");
    course.write("kit/code/old.rs", "");
    course.write("kit/target/debug/junk", "");
    submit(&course, &["--id", "U1234567", "--declare"]).exits(0).says("old.rs").says("blake3");

    let zip = zip::ZipArchive::new(fs::File::open(course.path(ZIP)).unwrap()).unwrap();
    let names: Vec<_> = zip.file_names().map(|name| name.unwrap().into_owned()).collect();
    assert_eq!(names, [&format!("u1234567/{GREEDY}"), "u1234567/documentation/design.md"]);
    course.run(&["grade"]).exits(0);
    let student = &course.results()["students"][0];
    assert_eq!(student["status"], "marked");
    assert_eq!(student["record"]["notes"], serde_json::json!([]));
}

#[test]
fn the_same_work_gives_the_same_bytes_from_any_folder_file_or_line_ending() {
    let course = course("");
    submit(&course, &["--id", "u1234567"]).exits(0).says("not handed in yet");
    course.write("u1234567/GreedyBot.rs", bot(WANDER).replace('\n', "\r\n"));
    for work in ["u1234567", ZIP] {
        course.run(&["submit", work, "--out", "again"]).exits(0);
        assert!(
            files(&course.path("again"))["u1234567.zip"] == fs::read(course.path(ZIP)).unwrap()
        );
    }
}

#[test]
fn nothing_is_delivered_without_an_id_the_declaration_work_or_a_real_folder() {
    let course = course("declaration = 'Mine.'\ndrop_folder = 'submissions'");
    submit(&course, &["--declare"]).exits(2).says("--id");
    submit(&course, &["--id", "u123", "--declare"]).exits(2).says("not a student id");
    submit(&course, &["--id", "u1234567"]).exits(2).says("Mine.").says("--declare");
    submit(&course, &["--id", "u1234567", "--declare", "--to", "typo"]).exits(2).says("NOT");
    fs::remove_file(course.path(&format!("kit/{GREEDY}"))).unwrap();
    submit(&course, &["--id", "u1234567", "--declare"]).exits(1).says("Nothing was packed");
    assert!(nothing_arrived(&course) && !course.path("kit/typo").exists());
}

#[test]
fn late_work_is_refused_but_its_zip_is_kept() {
    let course = course("deadline = '2001-01-01'\ndrop_folder = 'submissions'");
    submit(&course, &["--id", "u1234567"]).exits(1).says("2001-01-01 23:59:59");
    assert!(nothing_arrived(&course) && course.path(ZIP).is_file());
    submit(&course, &["--id", "u1234567", "--extension"]).exits(0).says("Delivered");
    course.run(&["grade"]).exits(0);
    assert_eq!(course.marks()["u1234567"]["status"], "rejected");
}

#[test]
fn a_penalty_and_a_compile_error_are_said_and_every_attempt_is_kept() {
    let due = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(36);
    let course = course(&format!("deadline = '{}'\nlate = '10%'", due.strftime("%F %R")));
    let args = ["--id", "u1234567", "--to", "../submissions"];
    submit(&course, &args).exits(0).says("loses 20%");
    course.write(&format!("kit/{GREEDY}"), bot("3"));
    submit(&course, &args).exits(0).says("greedy does not compile");
    assert_eq!(course.path("submissions/u1234567.attempts").read_dir().unwrap().count(), 2);
}
