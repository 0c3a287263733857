//! Greedy and Quick: one bot at a time learns a maze through messages.

mod backstop;
mod guest;
mod narrate;
mod recording;
mod score;
pub mod settings;
#[cfg(test)]
mod tests;
pub mod walk;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use rayon::prelude::*;
use serde_json::json;

use super::graph::Optimum;
use super::mazes::{self, Folder, Graph};
use super::shuffled::ShuffledMaze;
use super::turn_state::TurnState;
use crate::base::Sources;
use crate::base::arithmetic::{format_mark, mean};
use crate::base::input::InputError;
use crate::base::luck::Luck;
use crate::exercise::{
    Builder, Capabilities, CheckNote, ClipKeys, Handout, Identity, Kind, Program, Referee, Replay,
    RunChoice, Runner, Setup, fill_in,
};
use crate::language::rust::Package;
use crate::language::rust::build::{Build, Recipe};
use crate::results::{Clip, Curve, Measure, Performance, Scheme};
use crate::sandbox::Linked;
use backstop::Backstop;
use settings::Settings;
use walk::{Generation, Walk, Walker};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Greedy,
    Quick,
}

struct Solo {
    name: String,
    goal: Goal,
    settings: Settings,
    identity: Identity,
    graphs: Vec<Graph>,
}

pub fn greedy(setup: Setup) -> Result<Box<dyn Kind>, InputError> {
    load(&setup, Goal::Greedy)
}

pub fn quick(setup: Setup) -> Result<Box<dyn Kind>, InputError> {
    load(&setup, Goal::Quick)
}

fn load(setup: &Setup, goal: Goal) -> Result<Box<dyn Kind>, InputError> {
    let settings: Settings = setup.settings()?;
    let folders = [
        Folder { key: "released", path: &settings.released, hidden: false },
        Folder { key: "hidden", path: &settings.hidden, hidden: true },
    ];
    let graphs = mazes::load(setup, &folders)?;
    if let Some(graph) =
        graphs.iter().find(|graph| graph.maze.entries().len() > settings.generations as usize)
    {
        let cause = format!("{} has more entries than there are generations", graph.path.display());
        return Err(setup.error(
            "generations",
            cause,
            "raise `generations`, so that every entry is scored",
        ));
    }
    let identity = setup.identity(&settings, graphs.iter().map(Graph::as_input));
    Ok(Box::new(Solo { name: setup.name.to_owned(), goal, settings, identity, graphs }))
}

impl Solo {
    fn bot(&self) -> String {
        format!("{:?}Bot", self.goal)
    }

    fn view<'a>(&self, seed: u64, graph: &'a Graph) -> ShuffledMaze<'a> {
        ShuffledMaze::new(&graph.maze, &mut Luck::new(seed, &[&self.name, &graph.name, "ids"]))
    }

    /// Every generation; or, if some are `watched`, as far as the last of those.
    fn walk(
        &self,
        seed: u64,
        graph: &Graph,
        walker: &mut dyn Walker,
        watched: impl Fn(u32) -> bool,
        backstop: &Backstop,
    ) -> anyhow::Result<Vec<Generation>> {
        let view = self.view(seed, graph);
        let mut walk = Walk::new(&view, &self.settings);
        let generation = |number: u32| {
            let luck = Luck::new(seed, &[&self.name, &graph.name, &number.to_string()]);
            backstop.allow(|| walk.generation(number, walker, luck, watched(number)))
        };
        let all = self.settings.generations;
        let end = (0..all).rfind(|&number| watched(number)).map_or(all, |last| last + 1);
        (0..end).map(generation).collect()
    }
}

impl Builder for Solo {
    fn build(&self, runner: &Runner, file: &str, sources: &Sources) -> anyhow::Result<Build> {
        let bot = self.bot();
        let needs =
            format!("define `#[derive(Default)] pub struct {bot}` and `impl Bot for {bot}`");
        let serve = format!("::botmark_sdk::guest::serve_bot::<{bot}>");
        runner.compiler.build(&Recipe::module(sources, file, &serve, needs))
    }
}

impl Referee for Solo {
    fn scheme(&self) -> Scheme {
        Scheme { absolute: true, comparative: Some(Curve::Share), comparative_quality: true }
    }

    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn run(&self, runner: &Runner, program: &Program) -> anyhow::Result<Performance> {
        let module: Linked<TurnState> = runner.sandbox.compile(&program.code)?.link()?;
        let is_counted = |number: u32| {
            number as usize + self.settings.counted >= self.settings.generations as usize
        };
        let keys = ClipKeys::new(runner, self, program, "");
        let backstop = Backstop::new(self.settings.backstop_seconds);
        let play = |graph: &Graph| {
            let mut walker = guest::Sandboxed::new(&module, &self.settings);
            let runs = self.walk(runner.seed, graph, &mut walker, is_counted, &backstop)?;
            let (scored, case) = score::judge(self.goal, graph, &runs, self.settings.counted);
            // The reports will ask for this run, and finding it again means walking every generation.
            if let Some(run) = case.run.filter(|run| is_counted(*run)) {
                let key = keys.of(RunChoice { case: &case.name, run: Some(run) });
                let replay = self.retell(runner, graph, &runs, |number| number == run);
                runner.cache.put_value(&key, &Clip::of(&replay)?);
            }
            Ok((scored, case))
        };
        let (graphs, cases): (Vec<_>, Vec<_>) =
            self.graphs.par_iter().map(play).collect::<anyhow::Result<_>>()?;
        let floor = self.settings.benchmark_floor;
        let performance = Performance {
            absolute: Some(mean(graphs.iter().map(|graph| graph.score))),
            measures: graphs
                .iter()
                .map(|g| Measure { name: g.name.clone(), value: g.score, floor })
                .collect(),
            cases,
            ..Performance::default()
        };
        Ok(performance.with_detail(&score::Detail { graphs })?)
    }

    fn replay(
        &self,
        runner: &Runner,
        program: &Program,
        _: &[Program],
        choice: RunChoice,
    ) -> anyhow::Result<Replay> {
        let graph = mazes::named(&self.graphs, choice.case)?;
        let last = self.settings.generations - 1;
        ensure!(choice.run.is_none_or(|run| run <= last), "generations run from 0 to {last}");
        let module = runner.sandbox.compile(&program.code)?.link()?;
        let watched = |number: u32| choice.run.is_none_or(|run| run == number);
        let mut walker = guest::Sandboxed::new(&module, &self.settings);
        let backstop = Backstop::new(self.settings.backstop_seconds);
        let runs = self.walk(runner.seed, graph, &mut walker, watched, &backstop)?;
        Ok(self.retell(runner, graph, &runs, watched))
    }

    fn check(&self, reference: Option<&Performance>) -> Vec<CheckNote> {
        let mut notes = mazes::one_way_warnings(&self.graphs);
        for graph in &self.graphs {
            let moves = |best: &Optimum| match self.goal {
                Goal::Greedy => best.greedy_route.len() - 1,
                Goal::Quick => best.min_moves as usize,
            };
            let needed = graph.maze.optima().iter().map(moves).max().unwrap_or(0);
            if needed > self.settings.moves as usize {
                let path = graph.path.display();
                notes.push(CheckNote::Failure(format!(
                    "{path}: the optimum needs {needed} moves; raise `moves` or replace the maze"
                )));
            }
        }
        let target = self.settings.reference_score;
        for (graph, measure) in
            self.graphs.iter().zip(reference.iter().flat_map(|reference| &reference.measures))
        {
            if measure.value < target {
                notes.push(CheckNote::Failure(format!(
                    "{}: the reference solution scores {}, under {target}, so it may be unlearnable; replace the maze or relax the limits",
                    graph.path.display(),
                    format_mark(measure.value)
                )));
            }
        }
        notes
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { has_recordings: true, ..Capabilities::default() }
    }
}

impl Handout for Solo {
    fn brief(&self, file: &str) -> anyhow::Result<String> {
        let more = json!({
            "file": file,
            "bot": self.bot(),
            "greedy": self.goal == Goal::Greedy,
            "backstop_seconds": self.settings.backstop_seconds,
        });
        fill_in(include_str!("brief.md"), &self.settings, more)
    }

    fn released(&self) -> Vec<PathBuf> {
        mazes::released(&self.graphs)
    }

    fn hidden(&self) -> Vec<PathBuf> {
        mazes::hidden(&self.graphs)
    }

    fn package(&self, _: &str) -> Option<Package> {
        let sample = include_str!("sample.rs.in").replace("{{ bot }}", &self.bot());
        Some(Package { sample_test: Some(sample), ..Package::default() })
    }

    fn tutorial(&self, file: &str) -> anyhow::Result<Option<String>> {
        let released = self.graphs.iter().filter(|graph| !graph.hidden);
        let Some(smallest) = released.min_by_key(|graph| graph.maze.node_count()) else {
            return Ok(None);
        };
        let maze = smallest.path.to_string_lossy().replace('\\', "/");
        let more = json!({ "file": file, "name": self.name, "bot": self.bot(), "maze": maze });
        fill_in(include_str!("tutorial.md"), &self.settings, more).map(Some)
    }

    fn target(&self, released: &Path) -> Option<String> {
        let maze = &self.graphs.iter().find(|graph| graph.path == released)?.maze;
        let from_entry = |best: &Optimum| match (self.goal, maze.name(best.entry)) {
            (Goal::Greedy, entry) => format!("level {} from {entry}", best.max_resources),
            (Goal::Quick, entry) => format!("{} moves from {entry}", best.min_moves),
        };
        Some(maze.optima().iter().map(from_entry).collect::<Vec<_>>().join(", "))
    }
}
