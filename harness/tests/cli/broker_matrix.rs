//! Correct and faulty brokers, each marked under twenty seeds.

use std::ops::Range;

use serde_json::Value;

use crate::broker::{EXCHANGER, LEDGER, NODE, QUEUE, SLOT, TICKETS, edited};
use crate::support::Scratch;

const SEEDS: Range<u64> = 1..21;

const WAIT: &str = "room = self.room.wait(room).await;";
const DEAL: &str = "deal(bot, partner).await;\n            self.room.notify_all();";
const CLOSE: &str = "room.closed = true;\n        self.room.notify_all();";
const DOOR: &str =
    "table = self.table.wait_while(table, |it| it.result.is_some() && !it.closed).await;";
const CLAIM: &str = "let partner = room.queue.remove(place);";

/// A correct broker, the edits that spoil it, and the property and the fault that must catch it.
type Slip = (&'static str, &'static [(&'static str, &'static str)], &'static str, &'static str);

#[rustfmt::skip]
const SLIPS: &[(&str, Slip)] = &[
    ("`if` for `while`", (QUEUE, &[("while room", "if room")], "visits", "returned-early")),
    ("`if` for `while`, which only a spurious wake-up shows",
        (TICKETS, &[("drop(ticket.wait_while(ticket.lock().await, |called| !*called).await);",
            "let called = ticket.lock().await; if !*called { drop(ticket.wait(called).await); }")],
            "visits", "returned-early")),
    ("`notify_one` where all are needed",
        (EXCHANGER, &[("bot.pay(payoff).await;\n            self.table.notify_all();", "bot.pay(payoff).await; self.table.notify_one();")],
            "progress", "pair-left-waiting")),
    ("`notify_one` at the close",
        (QUEUE, &[(CLOSE, "room.closed = true; self.room.notify_one();")], "matching", "left-at-close")),
    ("no notify", (QUEUE, &[(DEAL, "deal(bot, partner).await;")], "progress", "lost-wake-up")),
    ("the lock dropped between check and act",
        (QUEUE, &[("room.queue.push(bot);", "drop(room); let mut room = self.room.lock().await; room.queue.push(bot);")],
            "progress", "pair-left-waiting")),
    ("the lock dropped between finding a partner and claiming it",
        (QUEUE, &[(CLAIM, "let partner = room.queue[place]; drop(room);
            let mut room = self.room.lock().await; room.queue.retain(|&it| it != partner);")],
            "visits", "second-deal")),
    ("a third bot overwrites a result",
        (EXCHANGER, &[(DOOR, ""), ("while table.result.is_none()", "while table.first == Some(bot)"),
            ("if let Some(payoff)", "if table.first != Some(bot) && let Some(payoff)")],
            "payoffs", "wrong-payoff")),
    ("a fast bot returns and takes its own stale result",
        (LEDGER, &[("books.owed.remove(&bot.id())", "books.owed.get(&bot.id()).copied()")],
            "payoffs", "paid-without-deal")),
    ("a fast bot returns and takes the result that it left", (EXCHANGER, &[(DOOR, "")], "payoffs", "paid-without-deal")),
    ("swapped payoffs",
        (QUEUE, &[("bot.pay(ours.payoff(theirs))", "bot.pay(theirs.payoff(ours))"),
            ("partner.pay(theirs.payoff(ours))", "partner.pay(ours.payoff(theirs))")],
            "payoffs", "wrong-payoff")),
    ("a bot asked twice",
        (QUEUE, &[("theirs.payoff(ours)", "theirs.payoff(bot.offer(partner).await)")], "pairing", "asked-twice")),
    ("waiters left at the close", (QUEUE, &[(CLOSE, "room.closed = true;")], "release", "left-at-close")),
    ("a deal begun after the close",
        (TICKETS, &[("let ours = bot.offer(partner).await;\n            drop(desk);", "drop(desk); let ours = bot.offer(partner).await;")],
            "no-late-deals", "deal-after-close")),
    ("no test for the close on arrival", (QUEUE, &[("if room.closed", "if false")], "pairing", "absent-bot")),
    ("distrust checked one way", (QUEUE, &[(" && !other.distrusts(one)", "")], "distrust", "paired-across-distrust")),
    ("only the head of the queue", (QUEUE, &[(".iter().position", ".iter().take(1).position")], "matching", "pair-left-waiting")),
    ("busy waiting", (QUEUE, &[(WAIT, "drop(room); room = self.room.lock().await;")], "no-spinning", "busy-waiting")),
    ("a lock taken twice", (SLOT, &[("== Some(bot) && !table.closed", "== Some(bot) && !self.table.lock().await.closed")], "progress", "deadlock")),
];

/// For each seed, each broker's performance.
fn marked(settings: &str, brokers: &[String]) -> impl Iterator<Item = (u64, Vec<Value>)> {
    let course = Scratch::course(&format!("[[exercise]]\nname = 'broker'\n{settings}"));
    for (number, source) in brokers.iter().enumerate() {
        course.hand_in(&format!("u{number:07}"), NODE, source);
    }
    let count = brokers.len();
    SEEDS.map(move |seed| {
        course.run(&["grade", "--seed", &seed.to_string()]).exits(0);
        let results = course.results();
        let performance =
            |at: usize| results["students"][at]["exercises"][0]["performance"].clone();
        (seed, (0..count).map(performance).collect())
    })
}

#[test]
fn correct_brokers_raise_no_false_alarm() {
    let brokers = [(SLOT, 80.0), (EXCHANGER, 80.0), (QUEUE, 100.0), (TICKETS, 100.0)];
    for (seed, performances) in marked("", &brokers.map(|(source, _)| source.to_owned())) {
        for (performance, (_, mark)) in performances.iter().zip(brokers) {
            assert_eq!(performance["absolute"], mark, "seed {seed}: {performance:#}");
        }
    }
}

/// The default budgets try these same schedules and more, so they catch whatever these do.
#[test]
fn each_faulty_broker_is_caught_by_the_right_property() {
    let brokers: Vec<_> = SLIPS.iter().map(|(_, (base, edits, ..))| edited(base, edits)).collect();
    for (seed, performances) in marked("schedules = 100\nrandom_schedules = 20", &brokers) {
        for (performance, (slip, (.., property, fault))) in performances.iter().zip(SLIPS) {
            let cases = performance["cases"].as_array().unwrap_or_else(|| panic!("{slip}"));
            let case = cases.iter().find(|case| case["name"] == *property).unwrap();
            assert_eq!(case["fault"]["name"], *fault, "{slip}, seed {seed}: {performance:#}");
            assert_eq!(case["score"], 0.0);
        }
    }
}
