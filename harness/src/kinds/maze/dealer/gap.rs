//! Whether a course's mazes and settings tell thought from none, found by playing native families.

use rayon::prelude::*;

use super::Player;
use super::family::Family;
use super::heat::Heat;
use super::house::{Gait, Habits, House, Offers};
use super::settings::Settings;
use super::tournament::stage;
use crate::base::arithmetic::mean;
use crate::exercise::CheckNote;
use crate::kinds::maze::mazes::Graph;

/// In marks for functionality. At its usual share of 70%, this is 25 for the exercise.
const LEAST_LEAD: f64 = 36.0;
const ROUNDS: u32 = 120;

const WANDERER: Habits =
    Habits { offers: Offers::Cooperate, spawn_at: 2, retire_at: 60, gait: Gait::Wander };
/// The thoughtful family, which plays as the merchant does, and then those that are a line or two from the starter.
const CLASS: [Habits; 5] = [
    Habits { offers: Offers::Repeat, spawn_at: 40, retire_at: 90, gait: Gait::Settle },
    WANDERER,
    Habits { offers: Offers::Defect, ..WANDERER },
    Habits { offers: Offers::DefectOnStrangers, spawn_at: 20, ..WANDERER },
    Habits {
        offers: Offers::DefectOnStrangers,
        spawn_at: 20,
        retire_at: 80,
        gait: Gait::FirstEdge,
    },
];

/// The marks of the thoughtful family, and of the best lazy one.
#[derive(Debug, Clone, Copy)]
pub struct Gap {
    thoughtful: f64,
    lazy: f64,
}

impl Gap {
    /// In a class whose benchmark is set by either of them, whichever leaves less between them.
    pub fn measure(settings: &Settings, graphs: &[Graph]) -> anyhow::Result<Self> {
        let rounds = (0..ROUNDS).into_par_iter().map(|round| play(settings, graphs, round));
        let totals = rounds.collect::<anyhow::Result<Vec<_>>>()?.concat();
        let total =
            |player: Player| mean(totals.iter().filter(|it| it.0 == player).map(|it| it.1.into()));
        let thoughtful = total(Player::Student(0));
        let lazy = (1..CLASS.len()).map(Player::Student).map(total).fold(0.0, f64::max);
        // The merchant's own few heats would give the same figure with more noise.
        let house =
            |&it: &House| if it == House::Merchant { thoughtful } else { total(Player::House(it)) };
        let floor = settings.house.iter().map(house).fold(0.0, f64::max);
        let [one, other] = [thoughtful, lazy].map(|class| {
            let mark = |total| settings.curve.mark(total, class.max(floor));
            Self { thoughtful: mark(thoughtful), lazy: mark(lazy) }
        });
        Ok(if one.lead() < other.lead() { one } else { other })
    }

    fn lead(self) -> f64 {
        self.thoughtful - self.lazy
    }

    pub fn warning(self) -> Option<CheckNote> {
        (self.lead() < LEAST_LEAD).then(|| {
            CheckNote::Warning(format!(
                "these mazes and settings hardly tell thought from none: a family that spawns and \
                 walks blindly would get {:.0} for functionality and a thoughtful one {:.0}, \
                 where the gap should be {LEAST_LEAD} or more; use mazes from `botmark graph new \
                 market`, `curve = \"share\"`, and a `house` that has \"merchant\"",
                self.lazy, self.thoughtful
            ))
        })
    }
}

/// Each family's total in one round. The luck is fixed, so that the verdict is the settings' own.
fn play(settings: &Settings, graphs: &[Graph], round: u32) -> anyhow::Result<Vec<(Player, u32)>> {
    let mut totals = Vec::new();
    for seats in settings.draw(0, "gap").heats(round, CLASS.len()) {
        let (view, luck) = stage(0, "gap", graphs, round);
        let families = seats.iter().map(|player| match *player {
            Player::House(house) => Box::new(house.family()) as Box<dyn Family>,
            Player::Student(place) => Box::new(CLASS[place].family()),
        });
        let (tallies, _) = Heat::new(&view, settings, families.collect(), luck, None).play()?;
        totals.extend(seats.into_iter().zip(tallies.iter().map(|tally| tally.total)));
    }
    Ok(totals)
}
