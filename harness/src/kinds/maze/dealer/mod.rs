//! Dealer: families of bots share a maze, deal and spawn, in a tournament over the whole class.

mod advice;
pub mod family;
mod favours;
mod gap;
mod guest;
pub mod heat;
mod house;
mod narrate;
mod recording;
mod replay;
mod seating;
pub mod settings;
#[cfg(test)]
mod tests;
mod totals;
mod tournament;

use std::path::PathBuf;

use indicatif::ProgressBar;
use serde_json::json;

use super::graph::walker_gain;
use super::mazes::{self, Folder, Graph};
use crate::base::Sources;
use crate::base::arithmetic::format_mark;
use crate::base::input::InputError;
use crate::exercise::{
    Builder, Capabilities, CheckNote, Contest, Guide, Handout, Identity, Kind, Program, Referee,
    Replay, RunChoice, Runner, Settled, Setup, Standings, fill_in,
};
use crate::language::rust::Package;
use crate::language::rust::build::{Build, Recipe};
use crate::results::{Audience, Figures, Performance, Scheme, Table};
use gap::Gap;
use house::House;
use settings::{Opponents, Settings};
use totals::FamilyTotals;
use tournament::{FieldTotals, Tournament};

pub type Player = crate::exercise::tournament::Player<House>;

const FRIENDLY_NODES: std::ops::RangeInclusive<usize> = 8..=12;

struct Dealer {
    name: String,
    settings: Settings,
    identity: Identity,
    /// The self-test's: fewer rounds, against the house alone.
    practice: Settings,
    graphs: Vec<Graph>,
}

pub fn load(setup: Setup) -> Result<Box<dyn Kind>, InputError> {
    let settings: Settings = setup.settings()?;
    let folder = Folder { key: "graphs", path: &settings.graphs, hidden: false };
    let graphs = mazes::load(&setup, &[folder])?;
    let practice = Settings {
        opponents: Opponents::House,
        rounds: settings.practice_rounds,
        ..settings.clone()
    };
    let identity = setup.identity(&settings, graphs.iter().map(Graph::as_input));
    Ok(Box::new(Dealer { name: setup.name.to_owned(), settings, identity, practice, graphs }))
}

impl Dealer {
    fn tournament<'a>(
        &'a self,
        runner: &Runner,
        settings: &'a Settings,
        field: &[Program],
    ) -> anyhow::Result<Tournament<'a>> {
        Tournament::new(runner, &self.name, settings, &self.graphs, field)
    }

    /// One family's results, beside the house's.
    fn performance(
        &self,
        family: &FamilyTotals,
        house: &[(String, Figures)],
    ) -> anyhow::Result<Performance> {
        let floor = house.iter().map(|(_, figures)| figures.score).fold(0.0, f64::max);
        let rows = [house, &[("you".to_owned(), family.figures())]].concat();
        let table =
            Table::ranking("Beside the house", Audience::Everyone, &FamilyTotals::COLUMNS, rows);
        Ok(family.performance(&self.graphs, floor, table)?)
    }

    fn house_rows(&self, totals: &FieldTotals) -> Vec<(String, Figures)> {
        let row =
            |&house: &House| (house.name().to_owned(), totals.house[house as usize].figures());
        self.settings.house.iter().map(row).collect()
    }
}

impl Contest for Dealer {
    fn play(
        &self,
        runner: &Runner,
        field: &[Program],
        progress: &ProgressBar,
    ) -> anyhow::Result<Standings> {
        let totals = self.tournament(runner, &self.settings, field)?.play(progress)?;
        let house = self.house_rows(&totals);
        let performances = totals.students.iter().map(|family| self.performance(family, &house));
        Ok(Standings {
            performances: performances.collect::<Result<_, _>>()?,
            columns: FamilyTotals::COLUMNS.map(str::to_owned).into(),
            students: totals.students.iter().map(FamilyTotals::figures).collect(),
            house,
            favouritism: totals.favouritism,
            records: Vec::new(),
        })
    }

    fn play_late(
        &self,
        runner: &Runner,
        field: &[Program],
        program: &Program,
        _: Settled,
    ) -> anyhow::Result<Performance> {
        self.play_own_heats(runner, field, program)
    }
}

impl Builder for Dealer {
    fn build(&self, runner: &Runner, file: &str, sources: &Sources) -> anyhow::Result<Build> {
        let needs =
            "define `#[derive(Default)] pub struct DealerBot` and `impl Dealer for DealerBot`";
        let serve = "::botmark_sdk::guest::serve_dealer::<DealerBot>";
        runner.compiler.build(&Recipe::module(sources, file, serve, needs.to_owned()))
    }
}

impl Referee for Dealer {
    fn scheme(&self) -> Scheme {
        Scheme {
            absolute: false,
            comparative: Some(self.settings.curve),
            comparative_quality: true,
        }
    }

    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn run(&self, runner: &Runner, program: &Program) -> anyhow::Result<Performance> {
        let tournament = self.tournament(runner, &self.practice, std::slice::from_ref(program))?;
        let totals = tournament.play(&ProgressBar::hidden())?;
        self.performance(&totals.students[0], &self.house_rows(&totals))
    }

    fn replay(
        &self,
        runner: &Runner,
        program: &Program,
        field: &[Program],
        choice: RunChoice,
    ) -> anyhow::Result<Replay> {
        match field {
            [] => {
                self.watch(runner, &self.practice, program, std::slice::from_ref(program), choice)
            }
            field => self.watch(runner, &self.settings, program, field, choice),
        }
    }

    fn check(&self, reference: Option<&Performance>) -> Vec<CheckNote> {
        let mut notes = mazes::one_way_warnings(&self.graphs);
        for graph in &self.graphs {
            let (path, gain) = (graph.path.display(), walker_gain(&graph.maze));
            if gain <= 0.0 {
                notes.push(CheckNote::Failure(format!("{path}: a random walker gains {gain:.2} a move, so families starve; raise some adjustments")));
            }
            if !FRIENDLY_NODES.contains(&graph.maze.node_count()) {
                notes.push(CheckNote::Warning(format!(
                    "{path}: bots meet at a useful rate on 8 to 12 nodes"
                )));
            }
        }
        for total in reference
            .iter()
            .flat_map(|reference| &reference.measures)
            .filter(|total| total.value < total.floor)
        {
            notes.push(CheckNote::Warning(format!(
                "the reference solution's mean total, {}, is under the best house family's, {}",
                format_mark(total.value),
                format_mark(total.floor)
            )));
        }
        notes.extend(match Gap::measure(&self.settings, &self.graphs) {
            Ok(gap) => gap.warning(),
            Err(error) => Some(CheckNote::Failure(format!("the house cannot play: {error:#}"))),
        });
        notes
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { has_recordings: true, ..Capabilities::default() }
    }

    fn contest(&self) -> Option<&dyn Contest> {
        Some(self)
    }
}

impl Handout for Dealer {
    fn brief(&self, file: &str) -> anyhow::Result<String> {
        let families = Vec::from_iter(self.settings.house.iter().map(|house| house.describe()));
        let more = json!({ "file": file, "families": families });
        fill_in(include_str!("brief.md"), &self.settings, more)
    }

    fn released(&self) -> Vec<PathBuf> {
        mazes::released(&self.graphs)
    }

    fn guides(&self, file: &str) -> anyhow::Result<Vec<Guide>> {
        let more = json!({ "file": file, "name": self.name, "maze": self.graphs[0].name });
        let markdown = fill_in(include_str!("walkthrough.md"), &self.settings, more)?;
        Ok(vec![Guide { name: self.name.clone(), markdown }])
    }

    fn package(&self, _: &str) -> Option<Package> {
        let sample_test = Some(include_str!("sample.rs.in").to_owned());
        Some(Package { sample_test, ..Package::default() })
    }
}
