//! Dealer: families of bots share a maze, deal and spawn, in a tournament over the whole class.

mod draw;
mod family;
mod guest;
mod heat;
mod house;
mod narrate;
mod record;
mod recording;
mod replay;
mod seating;
mod settings;
#[cfg(test)]
mod tests;
mod tournament;

use std::path::PathBuf;

use indicatif::ProgressBar;
use serde_json::json;

use super::mazes::{self, Folder, Graph};
use super::{
    Audience, Contest, Figures, Kind, Package, Performance, Problem, Program, Replay, Setup,
    Standings, Table, Which, fill_in,
};
use crate::build::{Build, Recipe, Sources};
use crate::digest::Digest;
use crate::input::InputError;
use crate::lab::Lab;
use crate::marking::{Curve, Scheme, shown};
use crate::maze::walker_gain;
use house::House;
use record::Record;
use settings::{Opponents, Settings};
use tournament::{Records, Tournament};

const FRIENDLY_NODES: std::ops::RangeInclusive<usize> = 8..=12;

struct Dealer {
    name: String,
    settings: Settings,
    /// The self-test's: fewer rounds, against the house alone.
    practice: Settings,
    graphs: Vec<Graph>,
}

pub fn load(setup: Setup) -> Result<Box<dyn Kind>, InputError> {
    let settings: Settings = setup.settings()?;
    let folder = Folder {
        key: "graphs",
        given: settings.graphs.as_deref(),
        default: "graphs/dealer",
        hidden: false,
    };
    let graphs = mazes::load(&setup, &[folder])?;
    let practice = Settings {
        opponents: Opponents::House,
        rounds: settings.practice_rounds,
        ..settings.clone()
    };
    Ok(Box::new(Dealer { name: setup.name.to_owned(), settings, practice, graphs }))
}

impl Dealer {
    fn tournament<'a>(
        &'a self,
        lab: &Lab,
        settings: &'a Settings,
        field: &[Program],
    ) -> anyhow::Result<Tournament<'a>> {
        Tournament::new(lab, &self.name, settings, &self.graphs, field)
    }

    /// One family's results, beside the house's.
    fn performance(
        &self,
        record: &Record,
        house: &[(String, Figures)],
    ) -> anyhow::Result<Performance> {
        let floor = house.iter().map(|(_, figures)| figures.score).fold(0.0, f64::max);
        let rows = [house, &[("you".to_owned(), record.figures())]].concat();
        let table = Table::ranking("Beside the house", Audience::Everyone, &Record::COLUMNS, rows);
        Ok(record.performance(&self.graphs, floor, table)?)
    }
}

fn house_rows(records: &Records) -> Vec<(String, Figures)> {
    House::ALL
        .iter()
        .zip(&records.house)
        .map(|(house, record)| (house.name().to_owned(), record.figures()))
        .collect()
}

impl Contest for Dealer {
    fn play(
        &self,
        lab: &Lab,
        field: &[Program],
        progress: &ProgressBar,
    ) -> anyhow::Result<Standings> {
        let records = self.tournament(lab, &self.settings, field)?.play(progress)?;
        let house = house_rows(&records);
        let performances = records.students.iter().map(|record| self.performance(record, &house));
        Ok(Standings {
            performances: performances.collect::<Result<_, _>>()?,
            columns: Record::COLUMNS.map(str::to_owned).into(),
            students: records.students.iter().map(Record::figures).collect(),
            house,
        })
    }

    fn play_late(
        &self,
        lab: &Lab,
        field: &[Program],
        program: &Program,
    ) -> anyhow::Result<Performance> {
        self.play_own_heats(lab, field, program)
    }
}

impl Kind for Dealer {
    fn scheme(&self) -> Scheme {
        Scheme { absolute: false, comparative: Some(Curve::SquareRoot), comparative_quality: true }
    }

    fn fingerprint(&self) -> String {
        mazes::fingerprint(Digest::new(&self.name).and_settings(&self.settings), &self.graphs)
    }

    fn build(&self, lab: &Lab, file: &str, sources: &Sources) -> anyhow::Result<Build> {
        let needs =
            "define `#[derive(Default)] pub struct DealerBot` and `impl Dealer for DealerBot`";
        let serve = "::botmark_sdk::guest::serve_dealer::<DealerBot>";
        lab.compiler.build(&Recipe::module(sources, file, serve, needs.to_owned()))
    }

    fn run(&self, lab: &Lab, program: &Program) -> anyhow::Result<Performance> {
        let tournament = self.tournament(lab, &self.practice, std::slice::from_ref(program))?;
        let records = tournament.play(&ProgressBar::hidden())?;
        self.performance(&records.students[0], &house_rows(&records))
    }

    fn replay(
        &self,
        lab: &Lab,
        program: &Program,
        field: &[Program],
        which: Which,
    ) -> anyhow::Result<Replay> {
        match field {
            [] => self.watch(lab, &self.practice, program, std::slice::from_ref(program), which),
            field => self.watch(lab, &self.settings, program, field, which),
        }
    }

    fn has_recordings(&self) -> bool {
        true
    }

    fn check(&self, reference: Option<&Performance>) -> Vec<Problem> {
        let mut problems = mazes::one_way_warnings(&self.graphs);
        for graph in &self.graphs {
            let (path, gain) = (graph.path.display(), walker_gain(&graph.maze));
            if gain <= 0.0 {
                problems.push(Problem::Failure(format!("{path}: a random walker gains {gain:.2} a move, so families starve; raise some adjustments")));
            }
            if !FRIENDLY_NODES.contains(&graph.maze.node_count()) {
                problems.push(Problem::Warning(format!(
                    "{path}: bots meet at a useful rate on 8 to 12 nodes"
                )));
            }
        }
        for total in reference
            .iter()
            .flat_map(|reference| &reference.measures)
            .filter(|total| total.value < total.floor)
        {
            problems.push(Problem::Warning(format!(
                "the reference solution's mean total, {}, is under the best house family's, {}",
                shown(total.value),
                shown(total.floor)
            )));
        }
        problems
    }

    fn brief(&self, file: &str) -> anyhow::Result<String> {
        fill_in(include_str!("brief.md"), &self.settings, json!({ "file": file }))
    }

    fn released(&self) -> Vec<PathBuf> {
        mazes::released(&self.graphs)
    }

    fn package(&self, _: &str) -> Option<Package> {
        let sample_test = Some(include_str!("sample.rs.in").to_owned());
        Some(Package { sample_test, ..Package::default() })
    }

    fn contest(&self) -> Option<&dyn Contest> {
        Some(self)
    }
}
