//! `replay`, and `test --trace popup`.

use serde_json::{Value, json};

use crate::reports::clips;
use crate::support::{DEALER, GREEDY, Ran, Scratch, WANDER, bot, repository, solution};

const SIMPLE: [&str; 4] = ["--exercise", "greedy", "--case", "simple"];

fn replay(course: &Scratch, whose: &[&str], more: &[&str]) -> Ran {
    course.run(&[&["replay"], whose, more].concat())
}

/// The last frame's bot, as a generation is recorded.
fn ending(run: &Value) -> (usize, Value, bool) {
    let frames = run["frames"].as_array().unwrap();
    let bot = &frames.last().unwrap()["bots"][0];
    (frames.len() - 1, bot[3].clone(), bot[4] == "leaves")
}

#[test]
fn every_generation_replays_as_recorded_from_the_reports_alone() {
    let course = Scratch::greedy();
    course.hand_in("u0000001", GREEDY, bot(WANDER));
    course.run(&["grade", "--seed", "99", "--out", "kept"]).exits(0);
    std::fs::remove_dir_all(course.path("submissions")).unwrap();
    let whose = ["U0000001", "--results", "kept/results.json", "--out", "run.html"];
    replay(&course, &whose, &SIMPLE).exits(0).says("matches the record");

    let results: Value = serde_json::from_str(&course.read("kept/results.json")).unwrap();
    let performance = &results["students"][0]["exercises"][0]["performance"];
    let recorded = performance["detail"]["graphs"][0]["generations"].as_array().unwrap();
    let runs = clips(&course.read("run.html")).remove(0)["runs"].take();
    assert_eq!(runs.as_array().unwrap().len(), 50);
    for (number, was) in recorded.iter().enumerate() {
        let moves = was["moves"].as_u64().unwrap() as usize;
        assert_eq!(
            ending(&runs[number]),
            (moves, was["resources"].clone(), was["outcome"] == "left")
        );
    }
    // The page's run was recorded during the marking, and this one afterwards.
    let telling = performance["cases"][0]["run"].as_u64().unwrap() as usize;
    assert_eq!(
        clips(&course.read("kept/feedback/u0000001.html"))[0]["runs"],
        json!([runs[telling]])
    );
}

#[test]
fn a_heat_replays_in_the_class_s_field_and_a_student_sees_no_classmate_in_it() {
    let course = Scratch::course("[[exercise]]\nname = 'dealer'\nrounds = 4");
    let demo = repository().join("submissions/u6783504");
    for (id, work) in [("u0000001", solution()), ("u0000002", demo)] {
        course.hand_in(id, DEALER, std::fs::read(work.join(DEALER)).unwrap());
    }
    course.run(&["grade"]).exits(0);
    let heat = ["--exercise", "dealer", "--case", "market-1", "--run"];
    let totals =
        course.results()["students"][0]["exercises"][0]["performance"]["detail"]["totals"].take();
    for round in [0, 3] {
        let ran = replay(&course, &["u0000001"], &[&heat[..], &[&round.to_string()]].concat());
        let ran = ran.exits(0).says("matches the record");
        assert!(ran.stdout.replace('\n', ",").contains(&format!("you {},", totals[round])));
    }
    replay(&course, &["u0000001"], &[&heat[..], &["4"]].concat()).exits(2).says("no round 4");

    // A latecomer plays against the frozen field, and so must the replay.
    course.run(&["publish"]).exits(0);
    let late = std::fs::read(repository().join("submissions/u6894052").join(DEALER));
    course.hand_in("u0000003", DEALER, late.unwrap());
    assert!(!course.run(&["grade"]).exits(0).stderr.contains("no replay"));
    for id in ["u0000001", "u0000003"] {
        replay(&course, &[id], &[&heat[..], &["2"]].concat()).exits(0).says("matches the record");
    }

    for (folder, role, is_shown) in
        [("students", "classmate", true), ("feedback", "withheld", false)]
    {
        let clip = clips(&course.read(&format!("reports/{folder}/u0000001.html"))).remove(0);
        let families = clip["families"].as_array().unwrap();
        let seat = |role: &str| families.iter().position(|family| family["role"] == role).unwrap();
        let frames = clip["runs"][0]["frames"].as_array().unwrap();
        assert_eq!(families[seat(role)]["name"] == "u0000002", is_shown);
        assert_eq!(clip.to_string().contains("u0000002"), is_shown);
        assert_eq!(frames.last().unwrap()["totals"][seat("watched")], totals[0]);
        let mut bots = frames.iter().flat_map(|frame| frame["bots"].as_array().unwrap());
        assert_eq!(bots.any(|bot| bot[1] == seat(role)), is_shown);
    }
}

#[test]
fn whatever_no_longer_matches_the_record_is_said() {
    let course = Scratch::greedy();
    course.hand_in("u0000001", GREEDY, bot(WANDER));
    course.run(&["grade"]).exits(0);
    replay(&course, &["u0000009"], &SIMPLE).exits(2).says("no student `u0000009`");
    replay(&course, &["u0000001"], &["--exercise", "greedy", "--case", "x"])
        .exits(2)
        .says("choose from simple");

    let mut results = course.results();
    results["provenance"]["rustc"] = json!("rustc 1.0.0");
    course.write("reports/results.json", results.to_string());
    replay(&course, &["u0000001"], &SIMPLE).exits(0).says("since the marking: rustc 1.0.0 ->");

    course.write("assignment.toml", course.read("assignment.toml") + "moves = 1");
    let ran = replay(&course, &["u0000001", "--all"], &SIMPLE).exits(1);
    ran.says("inputs of greedy have changed").says("differs from the record");

    let hash = results["students"][0]["exercises"][0]["files"][GREEDY].as_str().unwrap();
    course.write(&format!("reports/sources/{hash}.txt"), "// edited");
    replay(&course, &["u0000001"], &SIMPLE).exits(2).says("has been changed");
}

#[test]
fn the_command_that_the_self_test_prints_shows_the_same_run() {
    let course = Scratch::greedy();
    course.write(&format!("work/{GREEDY}"), bot(&format!("println!(\"\\x1b[2Jhi\"); {WANDER}")));
    let tested = course.run(&["test", "work", "--seed", "3"]).exits(0).stdout;
    let command = tested.lines().find_map(|line| line.split_once("botmark replay ")).unwrap().1;
    let ran =
        replay(&course, &Vec::from_iter(command.split(' ')), &[]).exits(0).says(r"\u{1b}[2Jhi");
    let result = ran.stdout.lines().find_map(|line| line.strip_prefix("generation ")).unwrap();
    assert!(tested.contains(result.split_once(": ").unwrap().1), "{result}\n{tested}");
    assert!(command.starts_with("--work work --seed 3 ") && !ran.stdout.contains('\x1b'));
}

#[test]
fn the_popup_is_saved_and_named_even_without_a_browser() {
    let course = Scratch::greedy();
    course.write(GREEDY, bot(WANDER));
    let mut command = course.command(&["test", "--trace", "popup", "--json"]);
    let ran = Ran::from(command.env("BROWSER", course.path("absent"))).exits(0);
    let path = ran.stderr.lines().find_map(|line| line.strip_prefix("Player: ")).unwrap();
    let page = std::fs::read_to_string(path).unwrap();
    std::fs::remove_file(path).unwrap();
    let last = &ran.json()["exercises"][0]["graphs"][0]["generations"][49];
    assert_eq!(json!(ending(&clips(&page)[0]["runs"][49]).0), last["moves"]);
}
