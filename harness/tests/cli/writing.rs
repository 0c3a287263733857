//! Commands that race, are killed, or have nowhere to print.
#![cfg(unix)]

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::support::{GREEDY, Ran, Scratch, WANDER, bot, files};

fn graded() -> Scratch {
    let course = Scratch::greedy();
    course.hand_in("a1", GREEDY, bot(WANDER));
    course.run(&["grade"]).exits(0);
    course
}

fn debris(course: &Scratch) -> Vec<String> {
    let entries = walkdir::WalkDir::new(course.path("")).into_iter().map(Result::unwrap);
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.filter(|name| name.starts_with(".botmark") || name.starts_with(".publishing")).collect()
}

#[test]
fn markers_who_collect_at_once_all_keep_their_marks() {
    let course = graded();
    course.write("sheet.csv", "student_id,exercise,mark\na1,greedy,70\n");
    let collect = |marker: u32| {
        let args = ["inspect", "--collect", "sheet.csv", "--marker", &format!("M{marker}")];
        course.command(&args).stdout(Stdio::null()).spawn().unwrap()
    };
    for mut run in Vec::from_iter((0..12).map(collect)) {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(course.read("inspection.csv").matches("greedy").count(), 12);
    assert_eq!(debris(&course), [""; 0]);
}

#[test]
fn publish_keeps_out_a_second_and_clears_only_what_the_dead_left() {
    let course = graded();
    for left in [".botmark-staged-a/course/x", ".botmark-staged-a.lock", ".publishingB/x"] {
        course.write(&format!("published/{left}"), "");
    }
    let held = [".botmark-publish", "published/.botmark-staged-live"].map(|name| {
        let file = File::create(course.path(name)).unwrap();
        file.lock().unwrap();
        file
    });
    course.run(&["publish"]).exits(2).says("another `botmark publish`");
    held[0].unlock().unwrap();
    course.run(&["publish"]).exits(0).says("Publication 1");
    assert_eq!(debris(&course), [".botmark-staged-live"]);
}

#[test]
fn a_half_filled_folder_is_filled_again_unless_someone_has_worked_in_it() {
    let course = Scratch::greedy();
    course.run(&["release", "whole"]).exits(0);
    for (folder, brief) in [("kit", course.read("whole/BRIEF.md")), ("edited", "Mine.".to_owned())]
    {
        course.copy(&course.path("whole"), &format!("{folder}/.botmark-unfinished"));
        course.copy(&course.path("whole/code"), &format!("{folder}/code"));
        course.write(&format!("{folder}/code/.botmark-staged-a"), "");
        course.write(&format!("{folder}/BRIEF.md"), brief);
    }
    course.run(&["release", "kit"]).exits(0);
    assert_eq!(files(&course.path("kit")), files(&course.path("whole")));
    course.run(&["release", "edited"]).exits(2).says("is not empty");
    assert_eq!(course.read("edited/BRIEF.md"), "Mine.");
    assert_eq!(debris(&course), [""; 0]);
}

#[test]
fn a_users_file_keeps_its_link_and_mode_and_a_pipe_is_written_to() {
    let course = Scratch::greedy();
    course.write("real.dot", "");
    course.write(".botmark-staged-a", "left by a killed run");
    fs::set_permissions(course.path("real.dot"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("real.dot", course.path("link")).unwrap();
    symlink("/dev/stdout", course.path("pipe")).unwrap();
    let draw = ["graph", "draw", "graphs/released/simple.toml", "--format", "dot", "--out"];
    course.run(&[&draw[..], &["link"]].concat()).exits(0);
    let piped = course.run(&[&draw[..], &["pipe"]].concat()).exits(0).says("digraph");
    assert_eq!(piped.stdout, course.read("real.dot"));
    assert_eq!(course.path("real.dot").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(debris(&course), [""; 0]);
}

#[test]
fn with_nowhere_to_print_reports_are_still_written() {
    let course = graded();
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let run = |args: &[&str], out: Stdio| {
        let mut command = course.command(args);
        // So that there is a warning to print.
        command.env("BOTMARK_CACHE", course.path("assignment.toml/cache"));
        command.stdout(out).stderr(closed()).status().unwrap().code()
    };
    assert_eq!(run(&["explain", "nobody"], closed()), Some(2));
    assert_eq!(run(&["grade", "--out", "again"], closed()), Some(0));
    assert_eq!(course.read("again/marks.csv"), course.read("reports/marks.csv"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_stdout_does_not_keep_work_from_being_delivered() {
    let course = Scratch::course("intake.deadline = '2999-01-01'\n[[exercise]]\nname = 'greedy'");
    course.write(&format!("work/{GREEDY}"), bot(WANDER));
    let mut submit = course.command(&["submit", "work", "--id", "a1", "--to", "submissions"]);
    Ran::from(submit.stdout(File::create("/dev/full").unwrap())).exits(0).says("Delivered");
    assert!(course.path("submissions/a1.zip").exists());
}

#[test]
fn printed_commands_work_when_pasted() {
    let (above, name) = (Scratch::empty(), "it's $(touch ran)");
    above.copy(&graded().path(""), name);
    for (command, start, said) in
        [("publish", "botmark grade --course", "Marks:"), ("inspect", "botmark inspect", "0 added")]
    {
        let printed = above.run(&[command, "--course", name]).exits(0).stdout;
        let line = printed[printed.find(start).unwrap()..].replacen("botmark", "\"$0\"", 1);
        let like = above.command(&[]);
        let mut shell = Command::new("sh");
        shell.args(["-c", &line]).arg(like.get_program()).current_dir(above.path(""));
        Ran::from(shell.envs(like.get_envs().map(|(key, it)| (key, it.unwrap()))))
            .exits(0)
            .says(said);
    }
    assert!(!above.path("ran").exists());
}

#[test]
fn documentation_in_any_case_is_packed_in_the_one_folder() {
    let course = Scratch::greedy();
    course.write(&format!("work/{GREEDY}"), bot(WANDER));
    course.write("work/Documentation/a.txt", "Notes.");
    course.run(&["submit", "work", "--id", "a1"]).exits(0).says("  documentation/a.txt\n");
}
