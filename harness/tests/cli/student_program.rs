//! `botmark-student`: the students' commands, and nothing of any solution.

use std::fs;
use std::process::Command;

use crate::support::{Ran, Scratch, files, repository};

const PROGRAM: &str = env!("CARGO_BIN_EXE_botmark-student");

fn run(folder: &Scratch, inside: &str, args: &[&str]) -> Ran {
    let usual = folder.command(&[]);
    let mut command = Command::new(PROGRAM);
    command.envs(usual.get_envs().map(|(name, value)| (name, value.unwrap())));
    Ran::from(command.current_dir(folder.path(inside)).args(args))
}

#[test]
fn it_has_no_line_of_a_solution_a_sample_submission_or_a_hidden_test() {
    let templates = files(&repository().join("harness/templates"));
    let is_secret =
        |path: &str| ["/solution/", "/submissions/", "/hidden/"].iter().any(|it| path.contains(it));
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    // What students are given anyway: starters, the SDK, the tutorial and the sample tests.
    let mut given =
        String::from_iter(templates.iter().filter(|it| !is_secret(it.0)).map(|it| text(it.1)));
    given.extend(files(&repository().join("sdk/src")).values().map(|it| text(it)));
    let kinds = files(&repository().join("harness/src/kinds"));
    given.extend(kinds.iter().filter(|it| !it.0.ends_with(".rs")).map(|it| text(it.1)));

    let secrets =
        String::from_iter(templates.iter().filter(|it| is_secret(it.0)).map(|it| text(it.1)));
    let lines =
        secrets.lines().map(str::trim).filter(|line| line.len() >= 30 && !given.contains(line));
    let lines = Vec::from_iter(lines.map(regex::escape));
    assert!(lines.len() > 300);
    let any = regex::bytes::Regex::new(&lines.join("|")).unwrap();
    let found = |program| {
        Vec::from_iter(any.find_iter(&fs::read(program).unwrap()).map(|it| text(it.as_bytes())))
    };
    assert_eq!(found(PROGRAM), [""; 0]);
    assert!(found(env!("CARGO_BIN_EXE_botmark")).len() > 300);
}

#[test]
fn it_takes_a_student_through_a_kit_and_has_no_command_of_the_instructors() {
    let course = Scratch::empty();
    course.run(&["init", "lab", "--template", "nim"]).exits(0);
    course.run(&["release", "kit", "--course", "lab"]).exits(0).says("botmark-student");
    for command in ["init", "grade", "release", "check", "similarity", "autograde"] {
        run(&course, "kit", &[command]).exits(2).says("unrecognized subcommand");
    }
    let script = run(&course, "kit", &["completions", "bash"]).exits(0).says("submit").stdout;
    assert!(!script.contains("publish"));
    run(&course, "kit", &["play", "smart-nim", "--reference"]).exits(0).says("Sticks left");
    run(&course, "", &["play", "nim"]).exits(2).says("kit");
    course.write("kit/nim.rs", course.read("lab/solution/nim.rs"));
    run(&course, "kit", &["test", "--exercise", "nim"]).exits(0).says("functionality 100.00");
    run(&course, "kit", &["submit", "--id", "u0000001"]).exits(0).says("u0000001.zip");
}
