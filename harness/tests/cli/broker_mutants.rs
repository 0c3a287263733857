//! The checker against mutants of the reference broker: each statement left out, each condition
//! forced or turned round, and each collection cut short.

use crate::broker::{NODE, QUEUE, edited};
use crate::support::Scratch;

const ALL: &str = "room.queue.iter().position(|&other| compatible(bot, other))";
const PUSH: &str = "room.queue.push(bot);";
const PAY: &str = "bot.pay(ours.payoff(theirs)).await;";
const WHILE: &str = "room.queue.contains(&bot) && !room.closed";

/// An edit, and just the properties that it must break. A mutant that is still right breaks none.
#[rustfmt::skip]
const MUTANTS: &[(&str, &str, &str)] = &[
    ("if room.closed", "if !room.closed", "pairing payoffs visits"),
    ("room.closed = true;", "", "release no-late-deals"),
    (PUSH, "", "visits"),
    (PUSH, "room.queue.insert(0, bot);", ""),
    (PUSH, "assert!(room.queue.len() < 4); room.queue.push(bot);", "matching"),
    (PUSH, "room.queue.truncate(3); room.queue.push(bot);", "matching"),
    (".iter().position", ".iter().rposition", ""),
    (".iter().position", ".iter().take(2).position", "matching"),
    (".iter().position", ".iter().take(3).position", "matching"),
    (ALL, "(0..room.queue.len()).rev().take(3).find(|&at| compatible(bot, room.queue[at]))", "matching"),
    ("remove(place)", "swap_remove(place)", ""),
    ("remove(place)", "remove(place * 0)", "distrust"),
    ("deal(bot, partner).await;", "", "visits"),
    ("notify_all();\n            return;", "notify_all();", "payoffs visits progress"),
    (WHILE, "!room.closed", "progress"),
    (WHILE, "room.queue.contains(&bot)", "release"),
    (WHILE, "!room.queue.is_empty() && !room.closed", "progress"),
    ("true;\n        self.room.notify_all();", "true; for _ in 0..4 { self.room.notify_one(); }", "matching"),
    ("!one.distrusts(other) && ", "!one.distrusts(other) || ", "distrust"),
    ("!one.distrusts(other) && ", "", "distrust"),
    (PAY, "", "payoffs"),
    (PAY, "if ours.payoff(theirs) != 0 { bot.pay(ours.payoff(theirs)).await; }", "payoffs"),
    (PAY, "if ours.payoff(theirs) == 0 { return; } bot.pay(ours.payoff(theirs)).await;", "payoffs"),
    (PAY, "bot.pay(ours.payoff(theirs).max(0)).await;", "payoffs"),
    (PAY, "partner.pay(ours.payoff(theirs)).await;", "payoffs"),
    ("partner.offer(bot).await", "ours", "payoffs visits"),
];

#[test]
fn every_wrong_mutant_breaks_its_own_properties_and_no_other() {
    let settings = "[[exercise]]\nname = 'broker'\nschedules = 100\nrandom_schedules = 60";
    let course = Scratch::course(settings);
    for (number, (old, new, _)) in MUTANTS.iter().enumerate() {
        course.hand_in(&format!("u{number:07}"), NODE, edited(QUEUE, &[(old, new)]));
    }
    course.run(&["grade"]).exits(0);
    let results = course.results();
    let mut wrong = Vec::new();
    for (student, (old, new, due)) in results["students"].as_array().unwrap().iter().zip(MUTANTS) {
        let performance = &student["exercises"][0]["performance"];
        let cases = performance["cases"].as_array().unwrap_or_else(|| panic!("{new}: {student}"));
        let broken = cases.iter().filter(|case| case["fault"].is_object());
        let broken = Vec::from_iter(broken.map(|case| case["name"].as_str().unwrap())).join(" ");
        if broken != *due || (performance["absolute"] == 100.0) != due.is_empty() {
            wrong.push(format!("`{old}` to `{new}` breaks: {broken}"));
        }
        for case in cases.iter().filter(|case| case["score"] == 0.0) {
            assert!(!case["summary"].as_str().unwrap().contains("held"), "{case}");
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
