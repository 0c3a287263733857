//! The rules of a heat, with scripted families and totals worked out by hand.

use botmark_sdk::Offer::{Cooperate, Defect};
use botmark_sdk::wire::{Decision, Meeting, Sight, Standing};
use botmark_sdk::{BotId, FamilyId, Move, Offer};
use proptest::prelude::*;

use super::family::{Event, Family, Fate, Tally};
use super::heat::Heat;
use super::{Player, *};
use crate::base::defaults::Defaults;
use crate::base::input::TomlFile;
use crate::base::luck::Luck;
use crate::kinds::maze::graph::{self, Maze};
use crate::kinds::maze::shuffled::ShuffledMaze;
use crate::kinds::maze::turn_state::TurnState;
use crate::results::Fault;
use crate::sandbox::Halt;

/// Enters with 20, steps to the exit, and circles there, so that only deals change its level.
#[derive(Clone, Default)]
struct Script {
    /// `None` faults.
    offer: Option<Offer>,
    /// Leaves after this many moves, or when the countdown shows `leaves_at`.
    moves: u32,
    leaves_at: Option<u32>,
    distrusts: Vec<FamilyId>,
    /// The shares that the founder tries to give away on its first turn.
    shares: Vec<u8>,
}

fn dealing(offer: Offer, moves: u32) -> Script {
    Script { offer: Some(offer), moves, ..Script::default() }
}

impl Family for Script {
    fn choose(
        &mut self,
        sight: Sight,
        standing: Standing,
        _: bool,
        turn_state: &mut TurnState,
    ) -> Result<Decision, Halt> {
        self.shares.drain(..).for_each(|share| turn_state.spawn(share, b"note"));
        let done = sight.moves_made >= self.moves
            || (self.leaves_at.is_some() && standing.countdown == self.leaves_at);
        let choice = if done { Move::Leave } else { Move::To(sight.neighbours[0]) };
        Ok(Decision { choice, distrusts: self.distrusts.clone() })
    }

    fn offer(&mut self, _: BotId, _: Meeting, _: &mut TurnState) -> Result<Offer, Halt> {
        Ok(self.offer.ok_or(Fault::new(Fault::PANICKED, "", ""))?)
    }

    fn dealt(&mut self, _: BotId, _: Meeting, _: Offer, _: &mut TurnState) -> Result<(), Halt> {
        Ok(())
    }

    fn forget(&mut self, _: BotId) {}
}

fn play(
    maze: &Maze,
    settings: &Settings,
    seed: u64,
    families: Vec<Box<dyn Family>>,
) -> (Vec<Tally>, Vec<Event>) {
    let mut luck = Luck::new(seed, &[]);
    let view = ShuffledMaze::new(maze, &mut luck);
    let families = families.into_iter().map(|family| family as Box<dyn Family>).collect();
    Heat::new(&view, settings, families, luck, Some(0)).play().unwrap()
}

fn heat(settings: &Settings, seed: u64, scripts: &[Script]) -> (Vec<u32>, Vec<Event>) {
    let maze =
        "entries = ['A']\nexits = ['X']\nedges = ['A -> X', 'X -> X']\nnodes = { A = 20, X = 0 }";
    let maze = Maze::parse(&TomlFile::new("m.toml", maze)).unwrap();
    let (tallies, events) =
        play(&maze, settings, seed, scripts.iter().map(|s| Box::new(s.clone()) as _).collect());
    (tallies.iter().map(|tally| tally.total).collect(), events)
}

/// The totals, which must not depend on the order of turns.
fn totals(settings: &Settings, scripts: &[Script]) -> Vec<u32> {
    let first = heat(settings, 0, scripts).0;
    (1..20).for_each(|seed| assert_eq!(heat(settings, seed, scripts).0, first, "seed {seed}"));
    first
}

fn countdown_tick(events: &[Event]) -> &Event {
    &events[events.iter().position(|event| *event == Event::Countdown).unwrap() - 1]
}

#[test]
fn payoffs_with_the_cap_and_death() {
    for (a, b, deals, expected) in [
        (Cooperate, Cooperate, 3, [50, 50]),
        (Defect, Defect, 3, [20, 20]),
        (Defect, Cooperate, 3, [80, 5]),
        (Defect, Cooperate, 4, [100, 0]),
        (Cooperate, Cooperate, 12, [100, 100]),
    ] {
        assert_eq!(totals(&Settings::default(), &[dealing(a, deals), dealing(b, deals)]), expected);
    }
}

#[test]
fn payoffs_are_the_courses_and_by_default_the_sdks() {
    let payoffs = settings::Payoffs { both_cooperate: 3, both_defect: -1, cheat: 7, cheated: -2 };
    let settings = Settings { payoffs, ..Settings::default() };
    for (a, b, expected) in [
        (Cooperate, Cooperate, [26, 26]),
        (Defect, Defect, [18, 18]),
        (Defect, Cooperate, [34, 16]),
        (Cooperate, Defect, [16, 34]),
    ] {
        assert_eq!(totals(&settings, &[dealing(a, 2), dealing(b, 2)]), expected);
        assert_eq!(Settings::default().payoffs.of(a, b), a.payoff(b));
    }
}

#[test]
fn a_new_course_tells_thought_from_none_and_each_of_its_parts_is_needed() {
    let newest: Settings = Defaults::of_format(2).section("dealer").try_into().unwrap();
    let gap = |settings: &Settings, family, seed| {
        let maze = graph::generate(family, seed);
        Gap::measure(settings, &[Graph::new("m.toml".into(), false, maze)]).unwrap()
    };
    for seed in 0..3 {
        let gap = gap(&newest, graph::Family::Market, seed);
        assert!(gap.warning().is_none(), "{gap:?}");
    }
    assert!(gap(&newest, graph::Family::Dealer, 0).warning().is_some());
    let without_merchant = Settings { house: Settings::default().house, ..newest };
    assert!(gap(&without_merchant, graph::Family::Market, 0).warning().is_some());
}

#[test]
fn distrust_on_either_side_stops_a_deal_and_all_waiting_starts_the_countdown() {
    let wary = Script { distrusts: vec![1.into()], ..dealing(Cooperate, 1) };
    let scripts = [wary, dealing(Defect, 1)];
    assert_eq!(totals(&Settings::default(), &scripts), [20, 20]);
    assert_eq!(countdown_tick(&heat(&Settings::default(), 0, &scripts).1), &Event::Tick(1));
}

#[test]
fn the_longest_waiting_compatible_bot_is_chosen() {
    // Families 0 and 1 refuse each other, so whichever arrives first is the one that deals with 2.
    let scripts = [
        Script { distrusts: vec![1.into()], ..dealing(Cooperate, 1) },
        dealing(Cooperate, 1),
        dealing(Cooperate, 1),
    ];
    for seed in 0..20 {
        let (totals, events) = heat(&Settings::default(), seed, &scripts);
        let first = events.iter().find_map(|event| match event {
            Event::Moved { bot, .. } if *bot < 2 => Some(*bot),
            _ => None,
        });
        assert_eq!(totals, if first == Some(0) { [30, 20, 30] } else { [20, 30, 30] });
    }
}

#[test]
fn a_side_that_faults_is_removed_and_the_other_is_matched_again() {
    let faulty = Script { offer: None, ..dealing(Defect, 1) };
    let scripts = [dealing(Cooperate, 1), faulty, dealing(Defect, 1)];
    for seed in 0..20 {
        let (totals, events) = heat(&Settings::default(), seed, &scripts);
        // Only when it arrives last is it never asked, and so leaves with what it came with.
        let last = events.iter().rfind(|event| matches!(event, Event::Moved { .. }));
        let spared = matches!(last, Some(Event::Moved { bot: 1, .. }));
        assert_eq!(totals, [15, if spared { 20 } else { 0 }, 40]);
    }
}

#[test]
fn spawning_shares_the_level_and_kin_deal_unless_told_not_to() {
    // 0 and 20 are refused; 7 leaves 13; 13 would leave nothing.
    let parent = [Script { shares: vec![0, 20, 7, 13], ..dealing(Cooperate, 1) }];
    assert_eq!(totals(&Settings::default(), &parent), [40]);
    assert_eq!(totals(&Settings { kin_payoff: false, ..Settings::default() }, &parent), [20]);

    let (_, events) = heat(&Settings::default(), 0, &parent);
    let at = |wanted: Event| events.iter().position(|event| *event == wanted).unwrap();
    assert!(
        at(Event::Spawned { bot: 1, parent: 0, level: 7, parent_level: 13 }) < at(Event::Tick(1))
    );
    assert!(at(Event::Tick(1)) < at(Event::Moved { bot: 1, node: 1, level: 7 }));
}

#[test]
fn a_family_has_at_most_eight_alive() {
    // Eight members make four deals of +10 each way.
    assert_eq!(
        totals(&Settings::default(), &[Script { shares: vec![1; 15], ..dealing(Cooperate, 1) }]),
        [100]
    );
}

#[test]
fn the_countdown_stops_deals_and_loses_whoever_stays() {
    let settings = Settings { ticks: 1, ..Settings::default() };
    let last_moment = Script { leaves_at: Some(1), ..dealing(Cooperate, 999) };
    let scripts = [last_moment, dealing(Cooperate, 999)];
    assert_eq!(totals(&settings, &scripts), [30, 0]);
    let (_, events) = heat(&Settings::default(), 0, &scripts);
    assert_eq!(countdown_tick(&events), &Event::Tick(100));
    assert!(events.contains(&Event::Tick(119)) && !events.contains(&Event::Tick(120)));
    assert_eq!(events.last(), Some(&Event::Gone { bot: 1, fate: Fate::Lost }));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_house_plays_by_the_rules_and_every_bot_meets_one_fate(seed: u64) {
        let maze = graph::generate(graph::Family::Dealer, seed);
        let house = House::ALL.iter().map(|house| Box::new(house.family()) as _).collect();
        let (tallies, events) = play(&maze, &Settings::default(), seed, house);
        let born = events.iter().filter(|e| matches!(e, Event::Entered { .. } | Event::Spawned { .. })).count();
        prop_assert_eq!(tallies.iter().map(|t| t.left + t.perished + t.lost).sum::<u32>() as usize, born);
        prop_assert!(tallies.iter().all(|tally| tally.fault.is_none() && tally.total <= 100 * tally.left));
        prop_assert_eq!((tallies[0].cooperated, tallies[1].cooperated), (tallies[0].deals, 0));
    }

    #[test]
    fn a_round_seats_every_student_once_in_full_heats(students in 1usize..40, seed: u64) {
        let heats = Settings::default().draw(seed, "dealer").heats(0, students);
        prop_assert!(heats.iter().all(|heat| heat.len() == 6 && heat.iter().any(|p| matches!(p, Player::House(_)))));
        for student in 0..students {
            prop_assert_eq!(heats.concat().iter().filter(|p| **p == Player::Student(student)).count(), 1);
        }
    }
}
