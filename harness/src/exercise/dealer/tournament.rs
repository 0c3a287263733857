//! Rounds of heats over a field of students' modules.

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::draw::{self, Player};
use super::family::{Event, Family, Tally};
use super::guest::Sandboxed;
use super::heat::Heat;
use super::house::House;
use super::record::Record;
use super::settings::Settings;
use crate::exercise::Program;
use crate::exercise::desk::Desk;
use crate::exercise::disguise::Disguise;
use crate::exercise::mazes::Graph;
use crate::lab::Lab;
use crate::luck::Luck;
use crate::sandbox::{Compiled, Linked};

/// A loaded module holds a file descriptor, so the rest of a large field is loaded heat by heat.
const KEPT_LOADED: usize = 128;

/// Heats are added up in batches of about this many, which bounds the results held at once.
const BATCH: usize = 4096;

pub struct Tournament<'a> {
    name: &'a str,
    seed: u64,
    settings: &'a Settings,
    graphs: &'a [Graph],
    compiled: Vec<Compiled>,
    loaded: Vec<Linked<Desk>>,
}

pub struct Records {
    /// In the field's order.
    pub students: Vec<Record>,
    /// In the order of [`House::ALL`].
    pub house: [Record; 5],
}

impl<'a> Tournament<'a> {
    pub fn new(
        lab: &Lab,
        name: &'a str,
        settings: &'a Settings,
        graphs: &'a [Graph],
        field: &[Program],
    ) -> anyhow::Result<Self> {
        let compiled: Vec<Compiled> = field
            .par_iter()
            .map(|program| lab.sandbox.compile(&program.code))
            .collect::<Result<_, _>>()?;
        let loaded =
            compiled.iter().take(KEPT_LOADED).map(Compiled::link).collect::<Result<_, _>>()?;
        Ok(Self { name, seed: lab.seed, settings, graphs, compiled, loaded })
    }

    pub fn play(&self, progress: &ProgressBar) -> anyhow::Result<Records> {
        let students = self.compiled.iter().map(|_| Record::default()).collect();
        let mut records = Records { students, house: Default::default() };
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
                for (player, tally) in seats.iter().zip(tallies) {
                    let record = match player {
                        Player::Student(student) => &mut records.students[*student],
                        Player::House(house) => &mut records.house[*house as usize],
                    };
                    record.add(*round, *round as usize % self.graphs.len(), tally);
                }
            }
        }
        Ok(records)
    }

    fn draw(&self, round: u32) -> Vec<Vec<Player>> {
        let luck = Luck::new(self.seed, &[self.name, "draw", &round.to_string()]);
        draw::heats(self.compiled.len(), self.settings, &luck)
    }

    /// A round's maze as its bots see it, and the luck that is left for the heat.
    pub fn stage(&self, round: u32) -> (Disguise<'a>, Luck) {
        let graph = &self.graphs[round as usize % self.graphs.len()];
        let mut luck = Luck::new(self.seed, &[self.name, &graph.name, &round.to_string()]);
        (Disguise::new(&graph.maze, &mut luck), luck)
    }

    pub fn heat(
        &self,
        round: u32,
        seats: &[Player],
        watched: Option<usize>,
    ) -> anyhow::Result<(Vec<Tally>, Vec<Event>)> {
        let (view, luck) = self.stage(round);
        let load = |player: &Player| match player {
            Player::Student(student) if *student >= self.loaded.len() => {
                self.compiled[*student].link().map(Some)
            }
            _ => Ok(None),
        };
        let visiting: Vec<Option<Linked<Desk>>> =
            seats.iter().map(load).collect::<Result<_, _>>()?;
        let mut families: Vec<Box<dyn Family>> = Vec::new();
        for (player, visiting) in seats.iter().zip(&visiting) {
            families.push(match *player {
                Player::House(house) => Box::new(House::family(house)),
                Player::Student(student) => {
                    let module = visiting.as_ref().unwrap_or_else(|| &self.loaded[student]);
                    Box::new(Sandboxed::new(module, self.settings))
                }
            });
        }
        Heat::new(&view, self.settings, families, luck, watched).play()
    }
}
