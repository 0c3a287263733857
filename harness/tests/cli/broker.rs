//! The deal broker, as a student and an instructor meet it.

use serde_json::Value;

use crate::support::{Ran, Scratch};

pub const NODE: &str = "code/deals/node.rs";

pub const QUEUE: &str = include_str!("../../templates/maze/solution/code/deals/node.rs");
pub const SLOT: &str =
    include_str!("../../templates/maze/solution/documentation/standard_broker.rs");
pub const EXCHANGER: &str = include_str!("brokers/exchanger.rs");
pub const LEDGER: &str = include_str!("brokers/ledger.rs");
pub const TICKETS: &str = include_str!("brokers/tickets.rs");
const STARTER: &str = include_str!("../../templates/maze/starter/code/deals/node.rs");

/// The first line of `trade` in [`QUEUE`].
const FIRST: &str = "let mut room = self.room.lock().await;";

/// `source` with the first match of each edit replaced.
pub fn edited(source: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(source.replace("\r\n", "\n"), |source, (old, new)| {
        assert!(source.contains(old), "`{old}` is not in:\n{source}");
        source.replacen(old, new, 1)
    })
}

fn starting_with(code: &str) -> String {
    edited(QUEUE, &[(FIRST, &format!("{code} {FIRST}"))])
}

fn test(settings: &str, source: &str, options: &[&str]) -> Ran {
    let budget = "schedules = 40\nrandom_schedules = 10";
    let course = Scratch::course(&format!("[[exercise]]\nname = 'broker'\n{budget}\n{settings}"));
    course.write(&format!("work/{NODE}"), source);
    course.run(&[&["test", "work"], options].concat())
}

fn result(settings: &str, source: &str) -> Value {
    test(settings, source, &["--json"]).json()["exercises"][0].take()
}

fn fault<'a>(result: &'a Value, property: &str) -> &'a Value {
    &result["cases"].as_array().unwrap().iter().find(|it| it["name"] == property).unwrap()["fault"]
}

#[test]
fn a_broker_that_makes_no_deal_gets_0() {
    let idle = "use botmark_sdk::*; #[derive(Default)] pub struct Node;
        impl Broker for Node { async fn trade(&self, _: Trader) {} async fn close(&self) {} }";
    for source in [idle, STARTER] {
        let result = result("", source);
        assert_eq!(
            (result["status"].as_str(), result["absolute"].as_f64()),
            (Some("ok"), Some(0.0))
        );
    }
}

#[test]
fn a_pass_says_how_much_was_tried() {
    test("", LEDGER, &[])
        .exits(0)
        .says("functionality 100")
        .says(" schedules (all within preemption bound 2 in ");
    test("preemptions = 0\nstandard = 100", SLOT, &[]).exits(0).says("functionality 100");
}

#[test]
fn a_failure_is_drawn_as_lanes_with_the_students_lines_and_a_trace_adds_the_printing() {
    let edits = [("while room", "println!(\"\\x1b[2J{bot:?} sits\"); if room")];
    test("", &edited(QUEUE, &edits), &["--trace", "terminal", "--verbose"])
        .exits(1)
        .says("fault in visits: returned-early at code/deals/node.rs:34")
        .says("node.rs:34  room = self.room.wait(room).await;")
        .says("| \\u{1b}[2JA sits");
}

#[test]
fn state_outside_the_monitor_is_refused() {
    let flag =
        "static SEEN: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);";
    test("", &starting_with(flag), &[]).exits(1).says("node.rs:21").says("inside a `Monitor`");
    let cell =
        edited(QUEUE, &[("room: Monitor<Room>,", "room: Monitor<Room>, n: std::cell::Cell<u8>,")]);
    test("", &cell, &[]).exits(1).says("cannot be shared between threads");
}

#[test]
fn a_static_does_not_survive_a_schedule() {
    let count = "static VISITS: Monitor<u8> = Monitor::new(0);
        { let mut visits = VISITS.lock().await; *visits += 1; assert!(*visits <= 6); }";
    assert_eq!(result("", &starting_with(count))["absolute"], 100.0);
}

#[test]
fn what_stops_a_schedule_is_the_students_fault() {
    for (code, property, name) in [
        ("std::future::pending::<()>().await;", "no-panics", "foreign-await"),
        ("if bot.id() == 2.into() { todo!() }", "no-panics", "panicked"),
        ("loop { std::hint::black_box(()); }", "no-spinning", "out-of-fuel"),
        ("loop { bot.pay(1).await; }", "no-spinning", "out-of-fuel"),
    ] {
        let result = result("total_fuel = 100_000_000", &starting_with(code));
        assert_eq!(fault(&result, property)["name"], name, "{code}");
    }
}

#[test]
fn a_broker_just_under_the_fuel_of_each_schedule_is_stopped_by_the_total() {
    let slow = starting_with("for n in 0..40_000 { std::hint::black_box(n); }");
    let result = result("total_fuel = 100_000_000", &slow);
    let scenarios = result["scenarios"].as_array().unwrap();
    let burnt: u64 = scenarios.iter().map(|it| it["fuel"].as_u64().unwrap()).sum();
    assert!(burnt < 105_000_000, "{burnt}");
    assert!(fault(&result, "no-spinning")["message"].as_str().unwrap().contains("all schedules"));
    assert!(result["absolute"].as_f64().unwrap() < 25.0);
}

#[test]
fn weights_are_the_courses_and_mistakes_in_them_are_named() {
    let twice =
        edited(QUEUE, &[("theirs.payoff(ours)", "theirs.payoff(bot.offer(partner).await)")]);
    assert_eq!(result("", &twice)["absolute"], 90.0);
    assert_eq!(result("standard = 50\nweights = { pairing = 70 }", &twice)["absolute"], 75.0);
    test("weights = { payofs = 1 }", QUEUE, &[]).exits(2).says("payoffs");
    test("weights = { distrust = 0, matching = 0 }", QUEUE, &[]).exits(2).says("weight 0");
}

#[test]
fn the_brief_has_the_courses_own_figures() {
    let course = Scratch::course("[[exercise]]\nname = 'broker'\nstandard = 40");
    course.run(&["release", "kit"]).exits(0);
    let kit = crate::support::files(&course.path("kit"));
    let text: String = kit.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    for figure in ["ignores distrust can reach 40", "| payoffs | 7.50 |", "| matching | 30.00 |"] {
        assert!(text.contains(figure), "{figure}");
    }
}
