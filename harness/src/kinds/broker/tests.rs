//! The rules, with native brokers and written-out logs.

use std::marker::PhantomData;

use botmark_sdk::executor::{Executor, Op, Order, Stay, Step};
use botmark_sdk::testing::Rehearsal;
use botmark_sdk::{Broker, Monitor, Offer, Trader};

use super::breach::Breach;
use super::judge::judge;
use super::log::{Act, Event, Log};
use super::property::PROPERTIES;
use super::scenario::{Closing, SCENARIOS, Scenario, of_run, run_number};
use super::schedule::{Node, Schedule};
use super::search::{Search, Stage};
use super::strategy::Strategy;
use super::{Settings, lanes};
use crate::base::Sources;
use crate::sandbox::Halt;

#[path = "../../../templates/maze/solution/code/deals/node.rs"]
mod advanced;

/// Makes no deals, and takes any wake-up for the close.
#[derive(Default)]
struct Hasty(Monitor<()>);

impl Broker for Hasty {
    async fn trade(&self, _: Trader) {
        drop(self.0.wait(self.0.lock().await).await);
    }

    async fn close(&self) {
        self.0.notify_all();
    }
}

struct Native<B>(PhantomData<B>);

impl Node for Executor {
    fn step(&mut self, task: u8, order: Order) -> Result<Step, Halt> {
        Ok(Executor::step(self, task, order))
    }
}

impl<B: Broker + Default + 'static> Stage for Native<B> {
    fn play(
        &mut self,
        scenario: &Scenario,
        strategy: &mut dyn Strategy,
        _: bool,
    ) -> anyhow::Result<(Log, u64)> {
        Ok((Schedule::play(scenario, &mut Executor::new::<B>(), strategy, 1)?, 0))
    }
}

const A: Stay = Stay { bot: 0, visit: 0 };
const B: Stay = Stay { bot: 1, visit: 0 };
const C: Stay = Stay { bot: 2, visit: 0 };
const CLOSER: usize = 3;

fn ask(asked: Stay, about: Stay) -> (usize, Act) {
    (0, Act::Does(Op::Ask(asked, about), Vec::new()))
}

fn pay(bot: Stay, amount: i8) -> (usize, Act) {
    (0, Act::Does(Op::Pay(bot, amount), Vec::new()))
}

/// The breaches in `acts`, once A and C, who cooperate, and B, who defects, have arrived.
fn breaches(acts: &[(usize, Act)]) -> Vec<Breach> {
    let arrivals = [A, B, C].map(|stay| (stay.bot.into(), Act::Arrives(stay)));
    let events = arrivals.iter().chain(acts).cloned();
    let events = events.map(|(task, act)| Event { task, act, source: None }).collect();
    let scenario = SCENARIOS.iter().find(|it| it.name == "three bots").unwrap();
    let ruling = judge(scenario, &Log { events, files: Vec::new() });
    ruling.breaches.into_iter().map(|(_, breach)| breach).collect()
}

#[test]
fn each_misstep_in_a_deal_is_told_apart() {
    let deal = [ask(A, B), ask(B, A), pay(A, -5), pay(B, 20)];
    assert_eq!(breaches(&deal), []);
    for (steps, misstep, breach) in [
        (0, ask(A, A), Breach::SelfDeal(A)),
        (0, (0, Act::Returns), Breach::LeftUnpaired(A)),
        (0, (0, Act::Stall), Breach::PairWaiting(A, B)),
        (1, ask(A, B), Breach::AskedTwice(A)),
        (1, ask(B, C), Breach::WrongPartner(B, A, C)),
        (1, pay(A, -5), Breach::PaidWithoutDeal(A)),
        (2, pay(A, 20), Breach::WrongPayoff { bot: A, paid: 20, due: -5 }),
        (1, (1, Act::Returns), Breach::LeftUnpaid(B)),
        (3, (1, Act::Returns), Breach::NeverPaid { bot: B, due: 20 }),
        (4, pay(B, 20), Breach::PaidTwice(B)),
        (4, ask(C, A), Breach::SecondDeal(A)),
        (4, (0, Act::Stall), Breach::NotWoken(A)),
    ] {
        assert_eq!(breaches(&[&deal[..steps], &[misstep]].concat()), [breach]);
    }
}

#[test]
fn a_bot_that_is_paid_after_it_returns_has_only_left_early() {
    let acts = [ask(A, B), ask(B, A), pay(A, -5), (1, Act::Returns), pay(B, 20)];
    assert_eq!(breaches(&acts), [Breach::LeftUnpaid(B)]);
}

#[test]
fn a_deal_may_finish_after_the_close_but_not_start() {
    let (called, returned) = ((CLOSER, Act::Closes), (CLOSER, Act::Returns));
    assert_eq!(breaches(&[called.clone(), ask(A, B), returned.clone(), ask(B, A)]), []);
    assert_eq!(breaches(&[called.clone(), returned.clone(), ask(A, B)]), [Breach::LateDeal(A, B)]);
    assert_eq!(breaches(&[called.clone(), (0, Act::Returns), ask(B, A)]), [Breach::Absent(A)]);
    assert_eq!(breaches(&[called.clone(), (0, Act::Stall)]), [Breach::CloseUnfinished]);
    assert_eq!(breaches(&[called, returned, (0, Act::Stall)]), [Breach::NotReleased(A)]);
}

#[test]
fn after_a_spurious_wake_up_only_safety_is_judged() {
    let acts = [(0, Act::Wakes { spurious: true }), (0, Act::Stall), (0, Act::Returns)];
    assert_eq!(breaches(&acts), [Breach::LeftUnpaired(A)]);
}

/// The fewest deals that a correct broker can be led to make: `left` is each bot's next visit,
/// and a bot in `waiting` has arrived.
fn fewest_deals(scenario: &Scenario, left: &[Stay], waiting: &[Stay]) -> u32 {
    let without = |stays: &[Stay], gone| stays.iter().copied().filter(|&it| it != gone).collect();
    let mut outcomes = Vec::new();
    for &bot in left {
        let others: Vec<Stay> = without(left, bot);
        let partners = Vec::from_iter(waiting.iter().filter(|&&it| scenario.compatible(bot, it)));
        if partners.is_empty() {
            outcomes.push(fewest_deals(scenario, &others, &[waiting, &[bot]].concat()));
        }
        for &partner in partners {
            let again = [bot, partner].map(|stay| Stay { visit: stay.visit + 1, ..stay });
            let again = scenario.stays().filter(|stay| again.contains(stay));
            let left = Vec::from_iter(others.iter().copied().chain(again));
            outcomes.push(1 + fewest_deals(scenario, &left, &without(waiting, partner)));
        }
    }
    outcomes.into_iter().min().unwrap_or(0)
}

#[test]
fn a_scenario_requires_just_the_deals_that_every_correct_broker_makes() {
    for scenario in SCENARIOS {
        let first = Vec::from_iter(scenario.stays().filter(|stay| stay.visit == 0));
        if let Closing::After(required) = scenario.closing {
            assert_eq!(required, fewest_deals(scenario, &first, &[]), "{}", scenario.name);
        }
    }
}

#[test]
fn every_counterexample_replays_to_the_same_breach() {
    // With one exhaustive schedule, some counterexamples are random ones.
    let settings = Settings { schedules: 1, random_schedules: 30, ..Settings::default() };
    let search = Search { settings: &settings, seed: 3, exercise: "broker" };
    let mut stage = Native::<Hasty>(PhantomData);
    let findings = search.explore(&mut stage).unwrap();
    let found = Vec::from_iter(findings.iter().flat_map(|it| it.counterexamples.values()));
    assert!(found.iter().any(|it| it.rank.0) && found.iter().any(|it| !it.rank.0));
    for found in found {
        let (scenario, log) = search.again(&mut stage, found.run).unwrap();
        let mut breaches = judge(scenario, &log).breaches.into_iter();
        let (at, _) = breaches.find(|(_, breach)| *breach == found.breach).unwrap();
        let drawn = |log| lanes::whole(scenario, log, &Sources::new());
        assert_eq!(drawn(&log.up_to(at)), drawn(&found.log));
    }
    assert!(search.again(&mut stage, run_number(0, 31)).is_err());
}

#[test]
fn a_run_keeps_the_number_that_it_was_stored_under() {
    let named = |run| of_run(run).map(|(scenario, schedule)| (scenario.name, schedule));
    assert_eq!(named(3 * 16 + 2), Some(("three bots", 3)));
    for (index, scenario) in SCENARIOS.iter().enumerate() {
        assert_eq!(named(run_number(index, 2_000_000)), Some((scenario.name, 2_000_000)));
    }
    assert_eq!(named(u32::MAX), None);
}

#[test]
fn a_property_has_one_name_in_reports_and_in_settings() {
    for definition in PROPERTIES {
        assert_eq!(serde_json::to_value(definition.property).unwrap(), definition.name);
    }
}

#[test]
fn a_rehearsal_shows_a_student_what_their_broker_did() {
    let wary = Rehearsal::new().bot(0, Offer::Cooperate).distrusting(1);
    let crowd = wary.bot(1, Offer::Defect).visiting(2).bot(1, Offer::Cooperate).visiting(2);
    let mut deals_before_an_early_close = std::collections::BTreeSet::new();
    for seed in 0..200 {
        let ending = crowd.run::<advanced::Node>(seed);
        assert_eq!(ending.payments, [vec![], vec![20, 20], vec![-5, -5]]);
        assert_eq!((ending.waiting_at_close, ending.closed), (vec![0], true));
        let cut_short = crowd.clone().closing_early().run::<advanced::Node>(seed);
        assert!(cut_short.never_left.is_empty());
        deals_before_an_early_close.insert(cut_short.asks.len() / 2);
    }
    assert!(deals_before_an_early_close.len() > 1);
}
