//! One bot's games on one rung or case, or in a tournament, added up.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::sitting::Ending;
use crate::base::arithmetic::counted;
use crate::exercise::Record;
use crate::results::{Case, Fault};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    /// Against each other seat of each game.
    pub record: Record,
    /// By game: its own score, or `None` if anyone forfeited.
    pub scores: Vec<Option<f64>>,
    /// For each game, its share of the points against the other seats.
    points: f64,
    pub forfeits: u32,
    first_fault: Option<(u32, Fault)>,
    first_loss: Option<u32>,
}

impl Record {
    pub fn add(&mut self, result: Ordering) {
        match result {
            Ordering::Greater => self.won += 1,
            Ordering::Equal => self.drawn += 1,
            Ordering::Less => self.lost += 1,
        }
    }

    /// A draw is half a win.
    pub fn points(self) -> f64 {
        f64::from(self.won) + f64::from(self.drawn) / 2.0
    }

    pub fn games(self) -> f64 {
        f64::from(self.won) + f64::from(self.drawn) + f64::from(self.lost)
    }
}

impl Tally {
    /// Games are added in the order of their numbers, from 0.
    pub fn add(&mut self, ending: &Ending, seat: usize, seats: usize) {
        let (number, mut game) = (self.scores.len() as u32, Record::default());
        for result in (0..seats).filter_map(|other| ending.between(seat, other)) {
            game.add(result);
            self.record.add(result);
        }
        self.points += game.points() / game.games().max(1.0);
        self.scores.push(ending.score(seat));
        if game.lost > 0 {
            self.first_loss.get_or_insert(number);
        }
        if let Some(fault) = ending.fault_of(seat) {
            self.forfeits += 1;
            self.first_fault.get_or_insert_with(|| (number, fault.clone()));
        }
    }

    /// Of the points that there were to win, from 0 to 100.
    pub fn share(&self) -> f64 {
        100.0 * self.points / self.scores.len().max(1) as f64
    }

    /// Such as `71.5% of the points in 100 games: won 70, drew 3, lost 27`.
    pub fn summary(&self) -> String {
        let (Record { won, drawn, lost }, games) = (self.record, self.scores.len());
        let each = if self.record.games() > games as f64 { "against each seat, " } else { "" };
        format!(
            "{:.1}% of the points in {} ({each}won {won}, drew {drawn}, lost {lost}{})",
            self.share(),
            counted(games, "game"),
            self.forfeited()
        )
    }

    pub fn forfeited(&self) -> String {
        if self.forfeits == 0 { String::new() } else { format!("; forfeited {}", self.forfeits) }
    }

    /// The game most worth watching.
    pub fn telling(&self) -> u32 {
        self.first_fault.as_ref().map(|(game, _)| *game).or(self.first_loss).unwrap_or(0)
    }

    /// A case with its first fault and its telling game.
    pub fn case(&self, name: &str, summary: String) -> Case {
        let fault = self.first_fault.as_ref().map(|(game, fault)| Fault {
            message: format!("{} (game {game})", fault.message),
            ..fault.clone()
        });
        Case { name: name.to_owned(), summary, fault, run: Some(self.telling()), ..Case::default() }
    }
}
