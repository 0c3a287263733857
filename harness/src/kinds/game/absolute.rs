//! A bot by itself: up the ladder of house bots, or through a solo game's cases.

use std::collections::BTreeMap;

use botmark_sdk::game::Target;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::arena::{Arena, Contestant, Fixture};
use super::tally::Tally;
use crate::base::arithmetic::{counted, figure, mean};
use crate::results::{Case, Performance};

/// The raw results, in `test --json` and `results.json`.
#[derive(Serialize, Deserialize)]
pub struct Detail {
    /// By case, the bot's own score in each game. A game that anyone forfeited has none.
    pub scores: BTreeMap<String, Vec<Option<f64>>>,
}

/// Each case, with the games behind it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cases(pub Vec<(Case, Tally)>);

impl Cases {
    pub fn performance(self) -> serde_json::Result<Performance> {
        let scores = self.0.iter().map(|(case, tally)| (case.name.clone(), tally.scores.clone()));
        let detail = Detail { scores: scores.collect() };
        Performance::weighing(self.0.into_iter().map(|(case, _)| case).collect())
            .with_detail(&detail)
    }
}

impl<'a> Arena<'a> {
    /// The rungs, or a solo game's cases, each with whether it is hidden.
    pub fn hurdles(self) -> Vec<(&'a str, bool)> {
        match self.settings.seats {
            1 => self.folder.cases.iter().map(|case| (&*case.name, case.is_hidden)).collect(),
            _ => {
                let released = self.settings.ladder.len();
                self.settings
                    .house()
                    .zip(0..)
                    .map(|(name, rung)| (name, rung >= released))
                    .collect()
            }
        }
    }

    /// One game at a hurdle, and the seat of `player`, who takes every seat of each deal in turn.
    pub fn fixture(self, player: Contestant<'a>, hurdle: usize, game: u32) -> (Fixture<'a>, usize) {
        let seats = self.settings.seats;
        let (deal, title) = if seats == 1 {
            let case = &self.folder.cases[hurdle];
            (self.deal_of(case, "solo", game), format!("game {game} on `{}`", case.name))
        } else {
            let title = format!("game {game} against `{}`", self.house_name(hurdle));
            (self.deal("ladder", game / seats as u32), title)
        };
        let (seat, mut players) = (game as usize % seats, vec![Contestant::House(hurdle); seats]);
        players[seat] = player;
        (Fixture { deal, players, title }, seat)
    }

    /// All the games at a hurdle, and the target of each that was played to its end.
    pub fn attempt(
        self,
        player: Contestant<'a>,
        hurdle: usize,
    ) -> anyhow::Result<(Tally, Vec<Target>)> {
        let (mut tally, mut targets) = (Tally::default(), Vec::new());
        for game in 0..self.settings.games {
            let (fixture, seat) = self.fixture(player, hurdle, game);
            let (ending, target) = self.play(&fixture)?;
            tally.add(&ending, seat, self.settings.seats);
            targets.extend(ending.score(seat).and(target));
        }
        Ok((tally, targets))
    }

    pub fn judge(self, player: Contestant<'a>) -> anyhow::Result<Cases> {
        let hurdles = self.hurdles();
        let attempt = |hurdle| self.attempt(player, hurdle);
        // All are collected first, so that the error is the same whichever thread meets one first.
        let attempts: Vec<_> = (0..hurdles.len()).into_par_iter().map(attempt).collect();
        let (mut cases, mut is_climbing) = (Vec::new(), true);
        for ((name, hidden), attempt) in hurdles.into_iter().zip(attempts) {
            let (tally, targets) = attempt?;
            let case = match self.settings.seats {
                1 => solo_case(name, &tally, &targets),
                _ => rung_case(name, &tally, self.settings.target, is_climbing),
            };
            is_climbing &= case.score >= Some(100.0);
            cases.push((Case { hidden, weight: 1.0, ..case }, tally));
        }
        Ok(Cases(cases))
    }
}

/// `is_reached` if every rung below is beaten.
pub fn rung_case(name: &str, tally: &Tally, target: f64, is_reached: bool) -> Case {
    // Thirds of a point must not fall short of a target that they meet.
    let is_beaten = tally.share() + 1e-9 >= target;
    let is_next = is_reached && !is_beaten;
    let verdict = match (is_beaten, is_next) {
        (true, _) => "beaten",
        (_, true) => "next to beat",
        _ => "not beaten",
    };
    let advice = format!(
        "`{name}` is the next bot to beat: take {}% of the points. Watch a game that you lost to it",
        figure(target)
    );
    Case {
        score: Some(if is_beaten { 100.0 } else { 100.0 * tally.share() / target }),
        advice: is_next.then_some(advice),
        ..tally.case(name, format!("{verdict}: {}", tally.summary()))
    }
}

/// Luck evens out over the games before the mark is capped. A forfeit earns nothing.
pub fn solo_case(name: &str, tally: &Tally, targets: &[Target]) -> Case {
    let (games, finished) = (tally.scores.len(), targets.len());
    if finished == 0 {
        let summary = format!("forfeited {}", counted(games, "game"));
        return Case { score: Some(0.0), ..tally.case(name, summary) };
    }
    let score = mean(tally.scores.iter().flatten().copied());
    let [zero, full] =
        [|it: &Target| it.zero, |it: &Target| it.full].map(|end| mean(targets.iter().map(end)));
    let share = (score - zero) / (full - zero);
    // A sum in another order can miss the target in its last digit.
    let share = if share > 1.0 - 1e-9 { 1.0 } else { share.max(0.0) };
    let summary = format!(
        "mean score {} in {}; {} earns 100, and {} earns 0{}",
        figure(score),
        counted(games, "game"),
        figure(full),
        figure(zero),
        tally.forfeited()
    );
    let mark = 100.0 * share * (finished as f64 / games as f64);
    Case { score: Some(mark), ..tally.case(name, summary) }
}
