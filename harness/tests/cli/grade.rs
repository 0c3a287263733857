//! `botmark grade`, and the commands that make and check a course.

use std::fs;

use crate::support::{DEALER, GREEDY, Ran, Scratch, WANDER, bot, files, repository, solution};

const EXERCISES: &str = "[[exercise]]\nname = 'greedy'\n[[exercise]]\nname = 'dealer'\nrounds = 6";

/// The reference solution, a walker with a copy of its dealer, and one that does not compile.
fn class() -> Scratch {
    let course = Scratch::course(EXERCISES);
    course.copy(&solution().join("code/bots"), "submissions/u0000001/code/bots");
    course.hand_in("u0000002", GREEDY, bot(&format!("let seen = std::collections::HashSet::from([1, 2, 3]); println!(\"{{seen:?}}\"); {WANDER}")));
    course.hand_in("u0000002", DEALER, fs::read(solution().join(DEALER)).unwrap());
    course.hand_in("u0000003", GREEDY, bot("oops"));
    course
}

#[test]
fn a_class_becomes_marks_and_the_submissions_are_left_alone() {
    let course = class();
    let before = files(&course.path("submissions"));
    course
        .run(&["grade"])
        .exits(0)
        .says("3 marked")
        .says("identical compiled code from u0000001, u0000002");
    assert_eq!(files(&course.path("submissions")), before);

    let header = "student_id,status,total,greedy,greedy_functionality,greedy_quality,dealer,dealer_functionality,dealer_quality,counted,notes\r\n";
    assert!(course.read("reports/marks.csv").trim_start_matches('\u{feff}').starts_with(header));
    let marks = course.marks();
    assert_eq!([&marks["u0000001"]["greedy"], &marks["u0000001"]["total"]], ["100.00", "100.00"]);
    assert_eq!(marks["u0000002"]["dealer"], marks["u0000001"]["dealer"]);
    assert_eq!(
        [&marks["u0000003"]["total"], &marks["u0000003"]["notes"]],
        ["0.00", "greedy: does not compile; dealer: not handed in"]
    );

    let results = course.results();
    assert_eq!(
        (results["format"].as_u64(), results["provenance"]["seed"].as_u64()),
        (Some(1), Some(7))
    );
    let own =
        course.run(&["test", "submissions/u0000002", "--exercise", "greedy", "--json"]).json();
    let graded = &results["students"][1]["exercises"][0]["performance"];
    assert_eq!(own["exercises"][0]["absolute"], graded["absolute"]);
    assert_eq!(own["exercises"][0]["graphs"], graded["detail"]["graphs"]);
}

#[test]
fn marks_owe_nothing_to_jobs_time_zone_folder_or_cache() {
    let (first, second) = (class(), class());
    let reports = |course: &Scratch| {
        ["reports/marks.csv", "reports/results.json"].map(|file| course.read(file))
    };
    first.run(&["grade", "--jobs", "1"]).exits(0);
    let expected = reports(&first);
    first.run(&["grade"]).exits(0);
    assert_eq!(reports(&first), expected);
    let mut elsewhere = second.command(&["grade", "--jobs", "4", "--no-cache"]);
    Ran::from(
        elsewhere
            .env("TZ", "Pacific/Chatham")
            .env("LC_ALL", "de_DE.UTF-8")
            .env("TMPDIR", second.path("")),
    )
    .exits(0);
    assert_eq!(reports(&second), expected);
}

#[test]
fn a_changed_helper_file_is_never_served_from_the_cache() {
    let course = Scratch::greedy();
    course.hand_in("u0000001", GREEDY, bot("panic!(\"{}\", word::WORD)") + "mod word;");
    for word in ["first", "second", "first"] {
        course.hand_in(
            "u0000001",
            "code/bots/sequential/word.rs",
            format!("pub const WORD: &str = {word:?};"),
        );
        course
            .run(&["test", "submissions/u0000001"])
            .exits(1)
            .says(&format!(": {word} (generation"));
    }
}

#[test]
fn the_results_before_the_last_change_are_kept() {
    let course = Scratch::greedy();
    course.write("roster.csv", "student_id\na1");
    let grade = || course.run(&["grade"]).exits(0);
    grade();
    grade();
    let first = course.read("reports/results.json");
    assert!(!course.path("reports/previous-results.json").exists());
    course.write("roster.csv", "student_id\na2");
    grade();
    grade();
    assert_eq!(course.read("reports/previous-results.json"), first);
}

#[cfg(unix)]
#[test]
fn a_starter_that_is_linked_in_still_earns_nothing() {
    let course = Scratch::greedy();
    let link = course.path(&format!("starter/{GREEDY}"));
    course.write("shared.rs", bot(WANDER));
    fs::create_dir_all(link.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(course.path("shared.rs"), link).unwrap();
    course.hand_in("u0000001", GREEDY, bot(WANDER));
    course.run(&["grade"]).exits(0).says("the starter, unchanged");
    assert_eq!(course.marks()["u0000001"]["total"], "0.00");
}

#[test]
fn without_rustc_nobody_gets_a_zero() {
    let course = class();
    Ran::from(course.command(&["grade"]).env("BOTMARK_RUSTC", "/no/such/rustc"))
        .exits(1)
        .says("cannot run rustc");
    assert!(
        course
            .marks()
            .values()
            .all(|row| row["status"] == "needs-attention" && row["total"].is_empty())
    );
    Ran::from(course.command(&["doctor"]).env("BOTMARK_RUSTC", "/no/such/rustc"))
        .exits(1)
        .says("rustup.rs");
    course.run(&["doctor"]).exits(0).says("wasm32-unknown-unknown");
}

#[test]
fn a_bad_course_is_refused_with_file_line_and_cause_before_any_grading() {
    for (rest, expected) in [
        (
            "[[exercise]]\nname = 'greedy'\ngeneratons = 5",
            "assignment.toml:5: unknown key `generatons`\n  fix: did you mean `generations`?",
        ),
        ("[[exercise]]\nname = 'greedy'\nwieght = 5", "did you mean `weight`?"),
        ("[[exercise]]\nname = 'gredy'", "assignment.toml:4: unknown kind of exercise `gredy`"),
        ("[[exercise]]\nname = 'greedy'\nmoves = 0", "assignment.toml:5: 0 is out of range"),
        (
            "[[exercise]]\nname = 'greedy'\nhidden = 'nowhere'",
            "assignment.toml:5: cannot read the folder nowhere",
        ),
        (
            "[[exercise]]\nname = 'quick'\n[[exercise]]\nname = 'quick'",
            "assignment.toml:6: the name `quick` is taken",
        ),
        (
            "[marking]\nquality = 130\n[[exercise]]\nname = 'greedy'",
            "assignment.toml:4: 130 is out of range",
        ),
    ] {
        let course = Scratch::course(rest);
        course.run(&["grade"]).exits(2).says(expected);
        assert!(!course.path("reports").exists());
    }
    let course = Scratch::greedy();
    for out in ["submissions/reports", "new/../submissions/reports"] {
        course.run(&["grade", "--out", out]).exits(2).says("never written");
    }
    course.write(
        "graphs/hidden/bad.toml",
        "entries = ['A']\nexits = ['B']\nedges = ['A -> C']\n[nodes]\nA = 1\nB = 0",
    );
    course.run(&["grade"]).exits(2).says("bad.toml:3:");
    course.write("assignment.toml", "format = 3\nnew_key = 1");
    course
        .run(&["grade"])
        .exits(2)
        .says("assignment.toml:1: this botmark does not know that format");
}

#[test]
fn a_new_course_passes_check_grades_and_has_its_own_hidden_mazes() {
    let scratch = Scratch::empty();
    scratch.run(&["init", "one"]).exits(0);
    scratch.run(&["init", "two"]).exits(0);
    scratch.run(&["init", "one"]).exits(2).says("is not empty");
    let (one, two) =
        (files(&scratch.path("one/graphs/hidden")), files(&scratch.path("two/graphs/hidden")));
    assert!(!one.is_empty() && one.values().all(|maze| !two.values().any(|other| other == maze)));

    scratch.run(&["init", "fixed", "--seed", "5"]).exits(0);
    scratch.run(&["check", "--course", "fixed"]).exits(0).says("greedy: ok");
    scratch.run(&["grade", "--course", "fixed"]).exits(0).says("no submissions yet");
    scratch.run(&["check", "--course", repository().to_str().unwrap()]).exits(0);
}

#[test]
fn check_fails_a_maze_that_cannot_be_mastered() {
    let course = Scratch::course("[[exercise]]\nname = 'greedy'\nmoves = 6");
    course.write(
        "graphs/hidden/slide.toml",
        "entries = ['A']\nexits = ['B']\nedges = ['A -> B']\n[nodes]\nA = 1\nB = 0",
    );
    let ran = course.run(&["check"]).exits(1).says("slide.toml is not strongly connected");
    ran.says("simple.toml: the optimum needs").says("simple.toml: the reference solution scores");
}
