//! Limits that botmark inherits are the machine's: they never give a zero, and are never cached.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::limits::dealer;
use crate::support::{DEALER, GREEDY, Ran, Scratch, WANDER, bot};

fn grade_under(course: &Scratch, limit: &str) -> Ran {
    let grade = course.command(&["grade", "--jobs", "1"]);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit {limit} && exec \"$@\""), "sh"]);
    shell.arg(grade.get_program()).args(grade.get_args()).current_dir(course.path(""));
    Ran::from(shell.envs(grade.get_envs().map(|(name, value)| (name, value.unwrap()))))
}

/// Makes a source that the tests' shared cache has not seen.
fn salt(course: &Scratch) -> String {
    format!("\n// {}", course.path("").display())
}

#[test]
fn a_compiler_that_the_machine_starves_gives_no_zero() {
    let course = Scratch::greedy();
    let hungry = "const SEVEN: u8 = { let table = [7u8; 450_000_000]; table[7] };";
    course.hand_in("u0000001", GREEDY, bot(WANDER) + hungry + &salt(&course));
    course.hand_in("u0000002", GREEDY, bot("7") + &salt(&course));
    grade_under(&course, "-d 460000").exits(1).says("`ulimit -d` is lower");
    let marks = course.marks();
    assert_eq!(marks["u0000001"]["status"], "needs-attention");
    assert_eq!(marks["u0000002"]["notes"], "greedy: does not compile");
    // A soft limit can be raised, so it changes nothing.
    grade_under(&course, "-S -d 460000").exits(0);
    assert_eq!(course.results()["students"][0]["exercises"][0]["status"], "ok");
}

#[test]
fn no_inherited_limit_makes_sound_work_a_compile_error() {
    let course = Scratch::greedy();
    for limit in ["-f 100", "-n 12", "-n 16", "-s 1024", "-v 700000", "-d 60000"] {
        course.hand_in("u0000001", GREEDY, bot(WANDER) + &salt(&course) + limit);
        let ran = grade_under(&course, limit);
        assert!(ran.code.is_some() && !ran.stdout.contains("does not compile"), "{limit}: {ran:?}");
        course.run(&["grade"]).exits(0);
        assert_eq!(course.results()["students"][0]["exercises"][0]["status"], "ok", "{limit}");
    }
}

#[test]
fn a_dealer_that_the_machine_fails_in_play_leaves_the_contest_alone() {
    let settings = |rounds: u32| {
        format!(
            "[[exercise]]\nname = 'dealer'\nmemory_mib = 256\nfuel = 2_000_000_000\nrounds = {rounds}"
        )
    };
    let course = Scratch::course(&settings(1));
    course.hand_in("u0000001", DEALER, dealer(""));
    course.hand_in("u0000002", DEALER, dealer("here.random_below(2);"));
    let hoard = "std::hint::black_box(Vec::<u8>::with_capacity(240 << 20));";
    course.hand_in("u0000003", DEALER, dealer(hoard));
    course.run(&["grade"]).exits(0);

    // Everything is built by now, so only the contest meets the limit.
    let seed = course
        .path("")
        .to_string_lossy()
        .bytes()
        .fold(0u32, |sum, byte| sum.wrapping_mul(31) ^ u32::from(byte));
    course.write("assignment.toml", format!("format = 1\nseed = {seed}\n{}", settings(4)));
    grade_under(&course, "-d 200000").exits(1).says("u0000003").says("harness fault");
    let mut short = course.marks();
    assert_eq!(short.remove("u0000003").unwrap()["status"], "needs-attention");
    course.run(&["grade"]).exits(0);
    assert_eq!(course.marks()["u0000003"]["status"], "marked");
    std::fs::remove_dir_all(course.path("submissions/u0000003")).unwrap();
    course.run(&["grade"]).exits(0);
    assert_eq!(course.marks(), short);
}
