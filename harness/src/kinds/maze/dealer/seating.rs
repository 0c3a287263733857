//! One family's heats in a field, whether or not it was there for the draw.

use rayon::prelude::*;

use super::totals::FamilyTotals;
use super::tournament::{FieldTotals, Tournament};
use super::{Dealer, Player};
use crate::exercise::tournament::place;
use crate::exercise::{Program, Runner};
use crate::results::Performance;

impl Dealer {
    pub(super) fn play_own_heats(
        &self,
        runner: &Runner,
        field: &[Program],
        program: &Program,
    ) -> anyhow::Result<Performance> {
        let you = place(field, program);
        let present = [field, std::slice::from_ref(program)].concat();
        let tournament =
            Tournament::new(runner, &self.name, &self.settings, &self.graphs, &present)?;
        let play = |round: u32| {
            let (seat, seats) =
                self.settings.draw(runner.seed, &self.name).heat_of(round, field.len(), you)?;
            anyhow::Ok((round, seat, tournament.heat(round, &seats, None)?.0, seats))
        };
        let played: Vec<_> =
            (0..self.settings.rounds).into_par_iter().map(play).collect::<Result<_, _>>()?;
        let (mut own, mut others) = (FamilyTotals::default(), FieldTotals::default());
        for (round, seat, tallies, seats) in played {
            for (index, (player, tally)) in seats.into_iter().zip(tallies).enumerate() {
                let family = match player {
                    Player::House(house) => &mut others.house[house as usize],
                    Player::Student(_) if index == seat => &mut own,
                    Player::Student(_) => continue,
                };
                family.add(round, round as usize % self.graphs.len(), tally);
            }
        }
        self.performance(&own, &self.house_rows(&others))
    }
}
