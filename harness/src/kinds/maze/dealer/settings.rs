//! Dealer's keys in `assignment.toml`.

use std::path::PathBuf;

use botmark_sdk::Offer;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::house::House;
use crate::base::defaults::Defaults;
use crate::base::input::whole;
use crate::exercise::tournament::Draw;
use crate::results::Curve;
use crate::sandbox::GUESTS_PER_THREAD;

const MOST_STUDENTS: i64 = 10;
const MOST_MEMBERS: i64 = 16;
const _: () = assert!(MOST_STUDENTS * MOST_MEMBERS <= GUESTS_PER_THREAD as i64);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Settings {
    pub graphs: PathBuf,
    pub opponents: Opponents,
    #[serde(deserialize_with = "house")]
    pub house: Vec<House>,
    pub curve: Curve,
    #[serde(deserialize_with = "whole::<1, 100_000, _, _>")]
    pub rounds: u32,
    #[serde(deserialize_with = "whole::<1, 100_000, _, _>")]
    pub practice_rounds: u32,
    /// Students in a heat, beside one house family.
    #[serde(deserialize_with = "whole::<1, MOST_STUDENTS, _, _>")]
    pub heat_size: usize,
    #[serde(deserialize_with = "whole::<1, 100_000, _, _>")]
    pub ticks: u32,
    #[serde(deserialize_with = "whole::<1, 100_000, _, _>")]
    pub countdown: u32,
    #[serde(deserialize_with = "whole::<1, MOST_MEMBERS, _, _>")]
    pub family_limit: u32,
    pub payoffs: Payoffs,
    pub kin_payoff: bool,
    #[serde(deserialize_with = "whole::<100_000, 100_000_000_000, _, _>")]
    pub fuel: u64,
    #[serde(deserialize_with = "whole::<2, 1024, _, _>")]
    pub memory_mib: usize,
    #[serde(deserialize_with = "whole::<0, 1024, _, _>")]
    pub message_kib: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opponents {
    Class,
    House,
}

/// What one side of a deal gains.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Payoffs {
    #[serde(deserialize_with = "whole::<-100, 100, _, _>")]
    pub both_cooperate: i8,
    #[serde(deserialize_with = "whole::<-100, 100, _, _>")]
    pub both_defect: i8,
    /// It defected, and the other cooperated.
    #[serde(deserialize_with = "whole::<-100, 100, _, _>")]
    pub cheat: i8,
    #[serde(deserialize_with = "whole::<-100, 100, _, _>")]
    pub cheated: i8,
}

impl Payoffs {
    pub fn of(self, ours: Offer, theirs: Offer) -> i8 {
        match (ours, theirs) {
            (Offer::Cooperate, Offer::Cooperate) => self.both_cooperate,
            (Offer::Defect, Offer::Defect) => self.both_defect,
            (Offer::Defect, Offer::Cooperate) => self.cheat,
            (Offer::Cooperate, Offer::Defect) => self.cheated,
        }
    }
}

/// In one order however it is written, since the draw depends on that.
fn house<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<House>, D::Error> {
    let listed = Vec::<House>::deserialize(input)?;
    let house = Vec::from_iter(House::ALL.into_iter().filter(|it| listed.contains(it)));
    match house.len() {
        0 => Err(D::Error::custom("the house needs at least one family")),
        families if families < listed.len() => Err(D::Error::custom("a family is listed twice")),
        _ => Ok(house),
    }
}

impl Default for Settings {
    fn default() -> Self {
        Defaults::untouched("dealer")
    }
}

impl Settings {
    pub fn draw<'a>(&'a self, seed: u64, exercise: &'a str) -> Draw<'a, House> {
        let heat_size = (self.opponents == Opponents::Class).then_some(self.heat_size);
        Draw { seed, exercise, house: &self.house, heat_size, house_seats: 1 }
    }
}
