//! Rounds of heats over a field of students' modules.

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::Player;
use super::family::{Event, Family, Tally};
use super::favours::Ledger;
use super::guest::Sandboxed;
use super::heat::Heat;
use super::house::House;
use super::settings::Settings;
use super::totals::FamilyTotals;
use crate::base::luck::Luck;
use crate::exercise::Favouritism;
use crate::exercise::{Entrant, Program, Runner};
use crate::kinds::maze::mazes::Graph;
use crate::kinds::maze::shuffled::ShuffledMaze;
use crate::kinds::maze::turn_state::TurnState;

/// Heats are added up in batches of about this many, which bounds the results held at once.
const BATCH: usize = 4096;

pub struct Tournament<'a> {
    name: &'a str,
    seed: u64,
    settings: &'a Settings,
    graphs: &'a [Graph],
    field: Vec<Entrant<TurnState>>,
}

#[derive(Default)]
pub struct FieldTotals {
    /// In the field's order.
    pub students: Vec<FamilyTotals>,
    /// In the order of `House::ALL`.
    pub house: [FamilyTotals; House::ALL.len()],
    pub favouritism: Vec<Favouritism>,
}

impl<'a> Tournament<'a> {
    pub fn new(
        runner: &Runner,
        name: &'a str,
        settings: &'a Settings,
        graphs: &'a [Graph],
        field: &[Program],
    ) -> anyhow::Result<Self> {
        let field = Entrant::all(runner, field)?;
        Ok(Self { name, seed: runner.seed, settings, graphs, field })
    }

    pub fn play(&self, progress: &ProgressBar) -> anyhow::Result<FieldTotals> {
        let students = self.field.iter().map(|_| FamilyTotals::default()).collect();
        let mut totals = FieldTotals { students, ..FieldTotals::default() };
        let classmates =
            self.settings.draw(self.seed, self.name).heat_size.map_or(0, |size| size - 1);
        let mut ledger = Ledger::new(self.field.len(), classmates * self.settings.rounds as usize);
        let per_round = self.draw(0).len().max(1);
        progress.set_length(per_round as u64 * u64::from(self.settings.rounds));
        let rounds: Vec<u32> = (0..self.settings.rounds).collect();
        for rounds in rounds.chunks(BATCH.div_ceil(per_round)) {
            let heats: Vec<(u32, Vec<Player>)> = rounds
                .iter()
                .flat_map(|&round| self.draw(round).into_iter().map(move |seats| (round, seats)))
                .collect();
            let play = |(round, seats): &(u32, Vec<Player>)| {
                self.heat(*round, seats, None).inspect(|_| progress.inc(1))
            };
            let played: Vec<_> =
                heats.par_iter().with_max_len(8).map(play).collect::<Result<_, _>>()?;
            for ((round, seats), (tallies, _)) in heats.iter().zip(played) {
                ledger.add(seats, &tallies);
                for (player, tally) in seats.iter().zip(tallies) {
                    let family = match player {
                        Player::Student(student) => &mut totals.students[*student],
                        Player::House(house) => &mut totals.house[*house as usize],
                    };
                    family.add(*round, *round as usize % self.graphs.len(), tally);
                }
            }
        }
        Ok(FieldTotals { favouritism: ledger.favouritism(&self.settings.house), ..totals })
    }

    fn draw(&self, round: u32) -> Vec<Vec<Player>> {
        self.settings.draw(self.seed, self.name).heats(round, self.field.len())
    }

    pub fn stage(&self, round: u32) -> (ShuffledMaze<'a>, Luck) {
        stage(self.seed, self.name, self.graphs, round)
    }

    pub fn heat(
        &self,
        round: u32,
        seats: &[Player],
        watched: Option<usize>,
    ) -> anyhow::Result<(Vec<Tally>, Vec<Event>)> {
        let (view, luck) = self.stage(round);
        let family = |player: &Player| -> anyhow::Result<Box<dyn Family>> {
            Ok(match *player {
                Player::House(house) => Box::new(house.family()),
                Player::Student(student) => {
                    Box::new(Sandboxed::new(self.field[student].module()?, self.settings))
                }
            })
        };
        let families = seats.iter().map(family).collect::<Result<_, _>>()?;
        Heat::new(&view, self.settings, families, luck, watched).play()
    }
}

/// A round's maze as its bots see it, and the luck that is left for the heat.
pub fn stage<'a>(
    seed: u64,
    name: &str,
    graphs: &'a [Graph],
    round: u32,
) -> (ShuffledMaze<'a>, Luck) {
    let graph = &graphs[round as usize % graphs.len()];
    let mut luck = Luck::new(seed, &[name, &graph.name, &round.to_string()]);
    (ShuffledMaze::new(&graph.maze, &mut luck), luck)
}
