//! Families whose deals favour one other family far beyond chance.
//!
//! An honest strategy answers what it meets, so a favourite is held against the best-treated of all
//! the other families. That takes a house with one that always cooperates and one that never does.

use std::collections::BTreeMap;

use super::Player;
use super::family::{Dealings, Tally};
use super::house::House;
use crate::exercise::Favouritism;

/// Deals in one heat hang together, so the heat is the unit of evidence.
const FEWEST_HEATS: f64 = 8.0;
/// How far ahead of the runner-up a favourite is: as a share of deals, and in standard errors.
const LEAD: f64 = 0.25;
const ERRORS: f64 = 5.0;
/// Keeps a few heats that happen to agree from passing for certainty.
const LEAST_VARIANCE: f64 = 0.01;
/// In words, and how many of the deals show it.
type Kindness = (&'static str, fn(&Dealings) -> u32);
const KINDNESSES: [Kindness; 2] = [
    ("cooperated", |dealings| dealings.cooperated),
    ("cooperated and was cheated", |dealings| dealings.cheated),
];

/// By student, then by partner, each of the kindnesses. The house's places follow the field's.
pub struct Ledger(Vec<BTreeMap<usize, [Shares; 2]>>);

/// A share of the deals, heat by heat.
#[derive(Clone, Copy, Default)]
struct Shares {
    heats: f64,
    sum: f64,
    squares: f64,
}

impl Shares {
    fn mean(self) -> f64 {
        self.sum / self.heats
    }

    fn variance_of_mean(self) -> f64 {
        (self.squares / self.heats - self.mean().powi(2)).max(LEAST_VARIANCE) / self.heats
    }
}

impl Ledger {
    /// `meetings` is how many classmates a family meets in all. Where two meet too seldom to judge,
    /// nothing is kept.
    pub fn new(students: usize, meetings: usize) -> Self {
        let is_enough = (2 * meetings) as f64 >= FEWEST_HEATS * students as f64;
        Self(vec![BTreeMap::new(); if is_enough { students } else { 0 }])
    }

    pub fn add(&mut self, seats: &[Player], tallies: &[Tally]) {
        let students = self.0.len();
        for (seat, tally) in seats.iter().zip(tallies) {
            let Player::Student(student) = *seat else { continue };
            let Some(partners) = self.0.get_mut(student) else { continue };
            let met =
                seats.iter().zip(&tally.with).filter(|(other, it)| *other != seat && it.deals > 0);
            for (partner, dealings) in met {
                let place = match *partner {
                    Player::Student(place) => place,
                    Player::House(house) => students + house as usize,
                };
                for (shares, (_, count)) in
                    partners.entry(place).or_default().iter_mut().zip(KINDNESSES)
                {
                    let share = f64::from(count(dealings)) / f64::from(dealings.deals);
                    *shares = Shares {
                        heats: shares.heats + 1.0,
                        sum: shares.sum + share,
                        squares: shares.squares + share * share,
                    };
                }
            }
        }
    }

    pub fn favouritism(&self, house: &[House]) -> Vec<Favouritism> {
        let of = |giver| {
            (0..KINDNESSES.len()).find_map(|kindness| self.favourite(giver, kindness, house))
        };
        (0..self.0.len()).filter_map(of).collect()
    }

    fn favourite(&self, giver: usize, kindness: usize, house: &[House]) -> Option<Favouritism> {
        let partners = self.0[giver].iter().map(|(place, shares)| (*place, shares[kindness]));
        let mut partners =
            Vec::from_iter(partners.filter(|(_, shares)| shares.heats >= FEWEST_HEATS));
        let has_met =
            |house: &House| partners.iter().any(|it| it.0 == self.0.len() + *house as usize);
        house.iter().chain(&[House::Saint, House::Satan]).all(has_met).then_some(())?;
        partners.sort_by(|a, b| b.1.mean().total_cmp(&a.1.mean()));
        let [(taker, best), (_, next), ..] = partners[..] else { return None };
        let lead = best.mean() - next.mean();
        let error = (best.variance_of_mean() + next.variance_of_mean()).sqrt();
        (taker < self.0.len() && lead >= LEAD && lead >= ERRORS * error).then(|| {
            let [best_share, next_share] = [best, next].map(|shares| shares.mean() * 100.0);
            let why = format!(
                "it {} in {best_share:.0}% of their deals over {} heats, and in at most {next_share:.0}% with any other family",
                KINDNESSES[kindness].0, best.heats
            );
            Favouritism { giver, taker, why }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::luck::Luck;

    /// The first of three students meets everyone in 40 heats, and cooperates in about `percent` of
    /// its deals with each.
    fn favourites(seed: u64, percent: [usize; 8]) -> Vec<usize> {
        let students = (0..3).map(Player::Student);
        let seats = Vec::from_iter(students.chain(House::ALL.map(Player::House)));
        let (mut ledger, mut luck) = (Ledger::new(3, 80), Luck::new(seed, &[]));
        for _ in 0..40 {
            let dealings = |percent| {
                let cooperated = (0..4).filter(|_| luck.below(100) < percent).count() as u32;
                Dealings { deals: 4, cooperated, cheated: 0 }
            };
            ledger.add(&seats, &[Tally { with: percent.map(dealings).into(), ..Tally::default() }]);
        }
        ledger.favouritism(&House::ALL[..5]).iter().map(|it| it.taker).collect()
    }

    #[test]
    fn a_favourite_is_found_but_neither_chance_nor_returning_kindness_makes_one() {
        for seed in 0..200 {
            assert_eq!(favourites(seed, [100, 20, 95, 20, 20, 20, 20, 20]), [2]);
            assert_eq!(favourites(seed, [50; 8]), [0; 0]);
            assert_eq!(favourites(seed, [100, 20, 95, 100, 10, 50, 95, 95]), [0; 0]);
        }
    }
}
