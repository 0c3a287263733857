//! The Nim lab: right programs in any wording, and each wrong one by name.

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::support::{Ran, Scratch, repository};

const GAMES: &str = "[[exercise]]\nname = 'nim'\ngames = 200";

fn template(path: &str) -> String {
    std::fs::read_to_string(repository().join("harness/templates/nim").join(path)).unwrap()
}

/// The reference solution, with one change.
fn reference_but(right: &str, wrong: &str) -> String {
    let source = template("solution/nim.rs");
    assert!(source.contains(right), "{right}");
    source.replacen(right, wrong, 1)
}

fn tested(source: &str) -> Value {
    let course = Scratch::course(GAMES);
    course.write("nim.rs", source);
    course.run(&["test", "nim.rs", "--json"]).json()["exercises"][0].take()
}

fn faults(exercise: &Value) -> Vec<&str> {
    let cases = exercise["cases"].as_array().unwrap();
    cases.iter().filter_map(|case| case["fault"]["name"].as_str()).collect()
}

#[test]
fn three_right_programs_in_different_words_get_full_marks() {
    for path in ["solution", "submissions/u1000001", "submissions/u1000002"] {
        let exercise = tested(&template(&format!("{path}/nim.rs")));
        assert_eq!(exercise["absolute"], 100.0, "{path}: {exercise:#}");
    }
}

#[test]
fn each_mistake_is_named_and_is_the_only_fault() {
    let (random, pile) = ("random_between(1, sticks / 2)", "random_between(10, 100)");
    let flood = "while sticks > 1 { while sticks > 0 { println!(\"Thinking about my move\"); }";
    for (right, wrong, name) in [
        (random, "random_between(1, sticks - 1)", "takes-more-than-half"),
        (random, "random_between(0, sticks / 2)", "takes-none"),
        (random, "1", "always-takes-one"),
        ("(1..=most)", "(1..sticks)", "accepts-illegal-answer"),
        ("(1..=most)", "(0..=most + 999)", "accepts-illegal-answer"),
        ("_ => println!(", "Err(_) => return 1,\n_ => println!(", "accepts-non-numeric-answer"),
        (pile, "21", "fixed-pile"),
        (pile, "random_between(10, 120)", "pile-out-of-range"),
        ("= coin_toss()", "= true", "same-starter"),
        ("if users_turn { \"computer\" }", "if !users_turn { \"computer\" }", "wrong-winner"),
        ("Computer takes {taken}.\"", "Computer takes {}.\", taken.min(9)", "wrong-arithmetic"),
        ("    // Whoever", "    move_computer(sticks);\n    // Whoever", "crashes-on-last-stick"),
        ("while sticks > 1 {", flood, "too-much-output"),
    ] {
        let exercise = tested(&reference_but(right, wrong));
        assert_eq!(faults(&exercise), [name], "{exercise:#}");
        assert!(exercise["absolute"].as_f64().unwrap() < 100.0, "{name}");
    }
}

#[test]
fn a_fault_shows_the_transcript_up_to_its_line() {
    let course = Scratch::course(GAMES);
    course.write("nim.rs", reference_but("random_between(1, sticks / 2)", "sticks / 2 + 1"));
    let ran =
        course.run(&["test", "nim.rs", "-v"]).exits(1).says("takes-more-than-half: the computer");
    let lines: Vec<&str> = ran.stdout.lines().map(str::trim).collect();
    let at = lines.iter().position(|line| line.ends_with("<-- here")).unwrap();
    assert!(lines[at].starts_with("Computer takes"), "{}", ran.stdout);
    assert!(lines[at - 1].starts_with("Sticks left") && lines[at + 1].starts_with("hint, for"));
}

#[test]
fn in_a_new_course_the_rust_books_input_and_output_work() {
    if !crate::support::has_wasi("Nim on stdin and stdout") {
        return;
    }
    let book =
        "{ let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap(); line }";
    let write = |text: String| {
        text.replace("println!(\"Sticks", "write!(std::io::stdout(), \"Sticks")
            + "use std::io::Write;"
    };
    let by_stdin = reference_but("read_line()", book);
    for source in [write(by_stdin.clone()), by_stdin, write(template("solution/nim.rs"))] {
        let course = Scratch::empty();
        course.write("assignment.toml", format!("format = 2\nseed = 7\n{GAMES}"));
        course.write("nim.rs", source);
        let exercise = course.run(&["test", "nim.rs", "--json"]).json()["exercises"][0].take();
        assert_eq!(exercise["absolute"], 100.0, "{exercise:#}");
    }
}

#[test]
fn reading_stdin_gets_a_hint_and_its_line() {
    let through_stdin = "std::io::stdin().lines().next().unwrap_or(Ok(String::new())).unwrap()";
    for (source, line) in [
        (template("submissions/u1000004/nim.rs").replace("read_line()", through_stdin), 9),
        (reference_but("read_line()", through_stdin), 26),
    ] {
        let exercise = tested(&source);
        assert_eq!(faults(&exercise), ["reads-stdin"], "{exercise:#}");
        let fault = &exercise["cases"][0]["fault"];
        assert_eq!(fault["place"]["line"], line);
        assert!(fault["hint"].as_str().unwrap().contains("console::read_line"));
    }
}

#[test]
fn the_smart_reference_wins_every_winnable_game_and_a_random_one_does_not() {
    let course = Scratch::course("[[exercise]]\nname = 'smart-nim'");
    let last_case = |source: &str, code: i32| {
        course.write("smart_nim.rs", template(source));
        let mut json = course.run(&["test", "smart_nim.rs", "--json"]).exits(code).json();
        json["exercises"][0]["cases"][9].take()
    };
    let case = last_case("solution/smart_nim.rs", 0);
    let words: Vec<&str> = case["summary"].as_str().unwrap().split(' ').collect();
    assert_eq!((words[0], &words[3..]), (words[2], &["winnable", "games", "won"][..]));
    assert!(words[0].parse::<u32>().unwrap() > 500);
    assert_eq!(last_case("solution/nim.rs", 1)["fault"]["name"], "misses-winning-move");
}

fn play(folder: &Scratch, args: &[&str], typed: &str) -> Ran {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(typed.as_bytes()).unwrap();
    std::io::Seek::rewind(&mut input).unwrap();
    Ran::from(folder.command(&[&["play"], args].concat()).stdin(Stdio::from(input)))
}

#[test]
fn a_person_plays_the_reference_or_a_submission() {
    let (folder, ones) = (Scratch::empty(), format!("lots\r\n{}", "1\r\n".repeat(100)));
    play(&folder, &["nim"], &ones).exits(0).says("not a whole number").says("Winner: ");
    play(&folder, &["smart-nim", "--seed", "1"], &ones).exits(0).says("Winner: computer");
    play(&folder, &["nim"], "").exits(0).says("the input has ended");

    folder.write("nim.rs", template("submissions/u1000003/nim.rs"));
    play(&folder, &["nim", "nim.rs"], &ones).exits(1).says("panicked at nim.rs:16");
    play(&Scratch::greedy(), &["greedy"], "").exits(2).says("not a console game");
}

#[test]
fn natural_wordings_get_full_marks_and_others_a_near_miss() {
    let (pile, winner) = (
        "Sticks left: {sticks}",
        "\"Winner: {}\", if users_turn { \"computer\" } else { \"you\" }",
    );
    let worded =
        |pile_as: &str, winner_as: &str| reference_but(winner, winner_as).replace(pile, pile_as);
    let natural = "\"{}\", if users_turn { \"You lose.\" } else { \"You win!\" }";
    // The chatter is a natural wording too, of something that is not so.
    let chatty = worded("Sticks left: {sticks}. Aim for 1 stick left", natural);
    for source in [worded("Sticks left {sticks}", natural), chatty] {
        let exercise = tested(&source);
        assert_eq!(exercise["absolute"], 100.0, "{exercise:#}");
    }
    let odd = "\"{}\", if users_turn { \"Bad luck\" } else { \"Bad luck to me\" }";
    for (source, hint) in [
        (worded("Twigs to go ... {sticks}", winner), "did not understand `Twigs to go ... "),
        (worded(pile, odd), "if it means `Winner: "),
        (reference_but("Computer takes {taken}", "Minus {taken}"), "if it means `Computer takes "),
    ] {
        let exercise = tested(&source);
        assert!(exercise["cases"].to_string().contains(hint), "{hint}: {exercise:#}");
    }
}

#[test]
fn the_pile_and_the_phrases_are_the_courses() {
    let course =
        Scratch::course(&format!("{GAMES}\npile = [20, 40]\nphrases.pile = 'Noch {{n}} Hölzer'"));
    let own = reference_but("(10, 100)", "(20, 40)")
        .replace("Sticks left: {sticks}", "NOCH {sticks} HÖLZER");
    course.write("nim.rs", own);
    course.run(&["test", "nim.rs"]).exits(0).says("functionality 100");
    course.write("nim.rs", template("solution/nim.rs"));
    course.run(&["test", "nim.rs"]).exits(1).says("Hölzer`");
    course.write("starter/nim.rs", template("starter/nim.rs"));
    course.run(&["release", "kit", "--no-pin"]).exits(0);
    let brief = course.read("kit/BRIEF.md");
    assert!(brief.contains("from 20 to 40") && brief.contains("`Noch 23 Hölzer`"), "{brief}");
    for (setting, cause) in [
        ("pile = [40, 20]", "no pile from 40 to 20"),
        ("phrases.takes = 'I take'", "wrong number of {n}"),
        ("phrases.user_wins = 'Winner'", "can be taken for another"),
    ] {
        Scratch::course(&format!("{GAMES}\n{setting}"))
            .run(&["check"])
            .exits(2)
            .says(cause)
            .says("assignment.toml:6");
    }
}
