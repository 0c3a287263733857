//! A student's module, walked through every maze for as many trials as its score needs.

use rayon::prelude::*;

use super::Solo;
use super::advice::{IGNORES_MESSAGES, STALE_WARNINGS, explain_unwrapped_read, merges_with_refine};
use super::backstop::Backstop;
use super::guest::Sandboxed;
use super::score::{Detail, Trial};
use super::trials::{self, Sample};
use super::walk::{Generation, Outcome, Walk, Walker};
use crate::base::arithmetic::mean;
use crate::base::luck::Luck;
use crate::exercise::{ClipKeys, Program, RunChoice, Runner};
use crate::kinds::maze::mazes::Graph;
use crate::kinds::maze::shuffled::ShuffledMaze;
use crate::kinds::maze::turn_state::TurnState;
use crate::results::{Clip, Measure, Performance};
use crate::sandbox::Linked;

impl Solo {
    /// `purpose` is `ids`, or a generation's number.
    fn luck(&self, seed: u64, graph: &Graph, trial: u32, purpose: &str) -> Luck {
        let trial = (trial > 0).then(|| trial.to_string());
        let parts = [&self.name, &graph.name, purpose].into_iter().chain(trial.as_deref());
        Luck::new(seed, &Vec::from_iter(parts))
    }

    pub(super) fn view<'a>(&self, seed: u64, graph: &'a Graph, trial: u32) -> ShuffledMaze<'a> {
        ShuffledMaze::new(&graph.maze, &mut self.luck(seed, graph, trial, "ids"))
    }

    /// The first `generations` of a trial.
    pub(super) fn walk(
        &self,
        (seed, graph, trial): (u64, &Graph, u32),
        generations: u32,
        walker: &mut dyn Walker,
        watched: impl Fn(u32) -> bool,
        backstop: &Backstop,
    ) -> anyhow::Result<Trial> {
        let view = self.view(seed, graph, trial);
        let mut walk = Walk::new(&view, &self.settings);
        let generation = |number: u32| {
            let luck = self.luck(seed, graph, trial, &number.to_string());
            backstop.allow(|| walk.generation(number, walker, luck, watched(number)))
        };
        let runs = (0..generations).map(generation).collect::<anyhow::Result<_>>()?;
        Ok(Trial::new(self.goal, &graph.maze, trial, runs, self.settings.counted))
    }

    pub(super) fn is_counted(&self, generation: u32) -> bool {
        generation as usize + self.settings.counted >= self.settings.generations as usize
    }

    pub(super) fn perform(
        &self,
        runner: &Runner,
        program: &Program,
    ) -> anyhow::Result<Performance> {
        let module = runner.sandbox.compile(&program.code)?.link()?;
        let (samples, telling) = self.sample(runner.seed, &module)?;
        let keys = ClipKeys::new(runner, self, program, "");
        let score = mean(samples.iter().map(Sample::mean));
        // A bot that does well has found a way round it.
        let may_be_stale = score < 50.0 && merges_with_refine(&program.files);
        let judge = |((graph, sample), trial): ((&Graph, &Sample), &Trial)| {
            let (scored, mut case) = trial.judge(self.goal, graph, sample);
            let walker = &mut Sandboxed::new(&module, &self.settings);
            if case.advice.is_some() && self.ignores_messages(runner.seed, graph, trial, walker)? {
                case.advice = Some(IGNORES_MESSAGES.to_owned());
            } else if case.advice.is_some() && may_be_stale {
                case.advice = Some(STALE_WARNINGS.to_owned());
            }
            case.fault.iter_mut().for_each(|fault| explain_unwrapped_read(fault, &program.files));
            // The reports will ask for this run, and finding it again means walking every generation.
            let generation = trial.telling() as u32;
            if self.is_counted(generation) {
                let replay = self.retell(runner, graph, trial, |number| number == generation);
                runner.cache.put_value(&keys.of(RunChoice::telling(&case)), &Clip::of(&replay)?);
            }
            Ok((scored, case))
        };
        let mazes = self.graphs.par_iter().zip(&samples).zip(&telling);
        let (graphs, cases): (Vec<_>, Vec<_>) = mazes.map(judge).collect::<anyhow::Result<_>>()?;
        let floor = self.settings.benchmark_floor;
        let measures =
            graphs.iter().map(|it| Measure { name: it.name.clone(), value: it.score, floor });
        let performance = Performance {
            absolute: Some(score),
            interval: trials::interval(&samples),
            measures: measures.collect(),
            cases,
            ..Performance::default()
        };
        Ok(performance.with_detail(&Detail { graphs })?)
    }

    /// By maze, all the trials' scores, and the most telling trial.
    fn sample(
        &self,
        seed: u64,
        module: &Linked<TurnState>,
    ) -> anyhow::Result<(Vec<Sample>, Vec<Trial>)> {
        let mut samples = vec![Sample::default(); self.graphs.len()];
        let mut telling = Vec::from_iter(self.graphs.iter().map(|_| None::<Trial>));
        loop {
            let batch = trials::next_batch(&samples, &self.settings);
            if batch.is_empty() {
                return Ok((samples, telling.into_iter().flatten().collect()));
            }
            // Each batch has the whole of it. `trials_fuel` bounds how many there can be.
            let backstop = Backstop::new(self.settings.backstop_seconds);
            let play = |(at, &maze): (usize, &usize)| {
                let before = batch[..at].iter().filter(|&&other| other == maze).count();
                let trial =
                    (seed, &self.graphs[maze], (samples[maze].scores.len() + before) as u32);
                let (walker, all) =
                    (&mut Sandboxed::new(module, &self.settings), self.settings.generations);
                let trial = self.walk(trial, all, walker, |it| self.is_counted(it), &backstop)?;
                Ok((maze, trial, walker.spent))
            };
            let played = batch.par_iter().enumerate().with_max_len(1).map(play);
            for (maze, trial, fuel) in played.collect::<anyhow::Result<Vec<_>>>()? {
                samples[maze].scores.push(trial.score);
                samples[maze].fuel += fuel;
                let is_cut_short = trial.runs.iter().any(|run| run.outcome == Outcome::NotRun);
                samples[maze].struck_out += usize::from(is_cut_short);
                telling[maze] =
                    telling[maze].take().into_iter().chain([trial]).reduce(Trial::more_telling);
            }
        }
    }

    /// Whether the last generations read messages, yet walk, write and print the same without any.
    fn ignores_messages(
        &self,
        seed: u64,
        graph: &Graph,
        trial: &Trial,
        walker: &mut dyn Walker,
    ) -> anyhow::Result<bool> {
        let view = self.view(seed, graph, trial.number);
        let mut walk = Walk::blind(&view, &self.settings);
        let has_read = |(_, run): &(u32, &Generation)| run.conduct.read && !run.steps.is_empty();
        let readers = Vec::from_iter((0..).zip(&trial.runs).filter(has_read));
        for &(number, run) in &readers {
            let luck = self.luck(seed, graph, trial.number, &number.to_string());
            if walk.generation(number, walker, luck, true)?.steps != run.steps {
                return Ok(false);
            }
        }
        Ok(!readers.is_empty())
    }
}
