//! Seeded random schedules, with no bound on preemptions.

use super::scenario::Scenario;
use super::strategy::{Choice, Strategy, Switch};
use crate::base::luck::Luck;

/// Each schedule gives each task one of these. With even odds a bot would hardly ever lag far
/// behind, and the node would nearly always close before the first deal.
const SPEEDS: [usize; 3] = [2, 8, 32];

pub struct Random {
    luck: Luck,
    budget: usize,
    speeds: Vec<usize>,
    /// The odds of a spurious wake-up. They are 0 in every other schedule, as liveness needs.
    spurious: usize,
    is_crowd: bool,
}

impl Random {
    pub fn new(luck: Luck, scenario: &Scenario, budget: usize) -> Self {
        let speeds = vec![0; scenario.closer() + 1];
        Self { luck, budget, speeds, spurious: 1, is_crowd: scenario.is_crowd }
    }
}

impl Strategy for Random {
    fn begin(&mut self) -> bool {
        let Some(budget) = self.budget.checked_sub(1) else { return false };
        (self.budget, self.spurious) = (budget, 1 - self.spurious);
        self.speeds.fill_with(|| SPEEDS[self.luck.below(SPEEDS.len())]);
        true
    }

    fn choose(&mut self, choices: &[Choice]) -> usize {
        // A crowd saves its spurious wake-up until all are waiting, to show up a forgotten waiter.
        let closer = self.speeds.len() - 1;
        let spurious = match self.is_crowd {
            true if choices.iter().any(|it| it.task == closer) => self.spurious * SPEEDS[2],
            true => 0,
            false => self.spurious,
        };
        let odds = |choice: &Choice| match choice.switch {
            Switch::Spurious => spurious,
            _ => self.speeds[choice.task],
        };
        let drawn = self.luck.below(choices.iter().map(odds).sum());
        let mut reached = 0;
        let covers = |choice: &Choice| {
            reached += odds(choice);
            drawn < reached
        };
        choices.iter().position(covers).unwrap_or(0)
    }
}
