//! One family's heat, played again and watched.

use anyhow::ensure;

use super::settings::Settings;
use super::totals::Detail;
use super::tournament::Tournament;
use super::{Dealer, Player, narrate, recording};
use crate::exercise::recording::{Role, Run, Side};
use crate::exercise::tournament::place;
use crate::exercise::{Program, Replay, ReplayCheck, RunChoice, Runner};
use crate::kinds::maze::mazes::{self, Graph};

impl Dealer {
    pub(super) fn watch(
        &self,
        runner: &Runner,
        settings: &Settings,
        program: &Program,
        field: &[Program],
        choice: RunChoice,
    ) -> anyhow::Result<Replay> {
        let graph = mazes::named(&self.graphs, choice.case)?;
        let round = self.round(settings, graph, choice.run.or(choice.around))?;
        let you = place(field, program);
        let (seat, mut seats) =
            settings.draw(runner.seed, &self.name).heat_of(round, field.len(), you)?;
        let side = |(seat, player): (usize, &Player)| match player {
            _ if *player == Player::Student(you) => {
                Side { name: "you".to_owned(), role: Role::Watched, entry: None }
            }
            Player::House(house) => {
                Side { name: house.name().to_owned(), role: Role::House, entry: None }
            }
            Player::Student(student) => Side {
                name: format!("family {seat}"),
                role: Role::Classmate,
                entry: field.get(*student).map(|entry| entry.hash.clone()),
            },
        };
        let families: Vec<Side> = seats.iter().enumerate().map(side).collect();

        // Only this heat's modules are loaded, or a class's replays would cost its size squared.
        let mut present = Vec::new();
        for player in &mut seats {
            if let Player::Student(student) = player {
                present.push(field.get(*student).unwrap_or(program).clone());
                *student = present.len() - 1;
            }
        }
        let tournament = Tournament::new(runner, &self.name, settings, &self.graphs, &present)?;
        let (tallies, events) = tournament.heat(round, &seats, Some(seat))?;

        let names: Vec<String> = families.iter().map(|side| side.name.clone()).collect();
        let lines = narrate::lines(&graph.maze, &names, seat, &events);
        let totals = names.iter().zip(&tallies);
        let totals: Vec<_> =
            totals.map(|(name, tally)| format!("{name} {}", tally.total)).collect();
        let story = narrate::heat(&events, &lines);
        let text = format!("round {round}\ntick\n{story}totals: {}\n", totals.join(", "));

        let tally = &tallies[seat];
        let mut recording = graph.stage(runner, &tournament.stage(round).0, "tick");
        recording.runs.push(Run {
            number: round,
            title: format!("Round {round}"),
            result: format!(
                "total {}: {} left, {} died, {} lost",
                tally.total, tally.left, tally.perished, tally.lost
            ),
            best: Vec::new(),
            messages: Vec::new(),
            frames: recording::frames(&events, lines, seats.len(), settings.countdown),
        });
        recording.families = families;
        let total = tally.total;
        let check = ReplayCheck::new(move |stored: Detail| {
            stored.totals.get(round as usize) == Some(&total)
        });
        Ok(Replay { text, recording: Some(recording.into()), check: Some(check) })
    }

    /// The round asked for, or the first on `graph`.
    fn round(&self, settings: &Settings, graph: &Graph, asked: Option<u32>) -> anyhow::Result<u32> {
        let is_on_graph =
            |round: &u32| self.graphs[*round as usize % self.graphs.len()].name == graph.name;
        let round = asked.or((0..settings.rounds).find(is_on_graph)).unwrap_or(settings.rounds);
        ensure!(
            round < settings.rounds && is_on_graph(&round),
            "no round {round} was played on `{}`: there are {} rounds, from 0, and {} mazes take turns",
            graph.name,
            settings.rounds,
            self.graphs.len()
        );
        Ok(round)
    }
}
