//! One family's heats in a field, whether or not it was there for the draw.

use anyhow::Context;
use rayon::prelude::*;

use super::draw::{self, Player};
use super::record::Record;
use super::settings::Settings;
use super::tournament::{Records, Tournament};
use super::{Dealer, house_rows};
use crate::exercise::{Performance, Program};
use crate::lab::Lab;
use crate::luck::Luck;

/// A program's place in `field`. A newcomer's is the one after the last.
pub fn place(field: &[Program], program: &Program) -> usize {
    field.iter().position(|other| other.hash == program.hash).unwrap_or(field.len())
}

impl Dealer {
    /// The heat of the student at `you`, and their seat in it. A newcomer stands in for a
    /// different student each round, so that over the rounds it meets the whole field alike.
    pub(super) fn heat_of(
        &self,
        seed: u64,
        settings: &Settings,
        students: usize,
        you: usize,
        round: u32,
    ) -> anyhow::Result<(usize, Vec<Player>)> {
        let stand_in =
            Luck::new(seed, &[&self.name, "stand-in", &round.to_string()]).below(students);
        let drawn = Player::Student(if you < students { you } else { stand_in });
        let seated =
            |seats: Vec<Player>| Some((seats.iter().position(|player| *player == drawn)?, seats));
        let heats = draw::heats(seed, &self.name, round, students, settings);
        let (seat, mut seats) =
            heats.into_iter().find_map(seated).context("this bot has no heat")?;
        seats[seat] = Player::Student(you);
        Ok((seat, seats))
    }

    pub(super) fn play_own_heats(
        &self,
        lab: &Lab,
        field: &[Program],
        program: &Program,
    ) -> anyhow::Result<Performance> {
        let you = place(field, program);
        let present = [field, std::slice::from_ref(program)].concat();
        let tournament = Tournament::new(lab, &self.name, &self.settings, &self.graphs, &present)?;
        let play = |round: u32| {
            let (seat, seats) = self.heat_of(lab.seed, &self.settings, field.len(), you, round)?;
            anyhow::Ok((round, seat, tournament.heat(round, &seats, None)?.0, seats))
        };
        let played: Vec<_> =
            (0..self.settings.rounds).into_par_iter().map(play).collect::<Result<_, _>>()?;
        let (mut own, mut others) =
            (Record::default(), Records { students: Vec::new(), house: Default::default() });
        for (round, seat, tallies, seats) in played {
            for (index, (player, tally)) in seats.into_iter().zip(tallies).enumerate() {
                let record = match player {
                    Player::House(house) => &mut others.house[house as usize],
                    Player::Student(_) if index == seat => &mut own,
                    Player::Student(_) => continue,
                };
                record.add(round, round as usize % self.graphs.len(), tally);
            }
        }
        self.performance(&own, &house_rows(&others))
    }
}
