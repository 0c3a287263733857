//! `botmark replay`

mod marked;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};

use super::{Global, exit_code, nearby, popup};
use crate::base::atomic;
use crate::base::cache::Cache;
use crate::base::terminal::{plain, plain_line, show, tell};
use crate::course::{Course, Exercise};
use crate::exercise::{self, RunChoice};
use crate::pipeline::{RunMode, assess};
use crate::report::player::{self, Showing};
use crate::results::{Answer, Case, Performance};

#[derive(clap::Args)]
pub struct Replay {
    /// A student, to see a run as it was marked [default: run the work that you are in]
    id: Option<String>,
    /// The exercise
    #[arg(long, value_name = "NAME")]
    exercise: String,
    /// The maze, test or other case, as the report names it
    #[arg(long, value_name = "NAME")]
    case: String,
    /// The generation, round or other run [default: the most telling]
    #[arg(long, value_name = "N")]
    run: Option<u32>,
    /// Show every generation
    #[arg(long, conflicts_with = "run")]
    all: bool,
    /// Watch it in the browser
    #[arg(long)]
    popup: bool,
    /// Save the player as this HTML file
    #[arg(long, value_name = "FILE", conflicts_with = "popup")]
    out: Option<PathBuf>,
    /// The record of the marking [default: the course's reports/results.json]
    #[arg(long, value_name = "FILE", requires = "id")]
    results: Option<PathBuf>,
    /// Without an id: a submission's folder, zip or file
    #[arg(long, value_name = "PATH", conflicts_with = "id")]
    work: Option<PathBuf>,
    /// Without an id: use this maze instead of the course's
    #[arg(long, value_name = "FILE", conflicts_with = "id")]
    graph: Option<PathBuf>,
    /// Without an id: use this seed instead of the course's
    #[arg(long, value_name = "N", conflicts_with = "id")]
    seed: Option<u64>,
}

/// A run, made again.
struct Rerun {
    case: Case,
    replay: exercise::Replay,
    /// How things differ from the record.
    warnings: Vec<String>,
    /// Whether its result is the recorded one, where there is a record to compare it with.
    agrees: Option<bool>,
}

impl Replay {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let marked = self.id.as_deref().map(|id| self.marked(global, id)).transpose()?;
        let course = match &marked {
            Some(marked) => marked.course(global)?,
            None => global.course_with(self.graph.as_deref())?,
        };
        let exercise = course.exercise(&self.exercise)?;
        let Rerun { case, replay, mut warnings, agrees } = match marked {
            Some(marked) => self.as_marked(marked, &course, exercise)?,
            None => self.afresh(&course, exercise)?,
        };
        if agrees == Some(false) {
            warnings.push(
                "this is NOT the run that was marked: its result differs from the record"
                    .to_owned(),
            );
        }
        if self.popup || self.out.is_some() {
            let title = self.id.as_deref().unwrap_or("Self-test");
            let page =
                player::page(title, &warnings, &[Showing::new(&exercise.name, &case, &replay)?])?;
            match &self.out {
                Some(out) => atomic::save(out, page).map(|()| tell!("Player: {}", nearby(out)))?,
                None => popup::open(&page)?,
            }
        } else {
            show(&plain(&format!(
                "== {} on {}\n{}\n",
                exercise.name,
                case.name,
                replay.text.trim_end()
            )))?;
        }
        warnings.iter().for_each(|warning| tell!("warning: {}", plain_line(warning)));
        if agrees == Some(true) {
            tell!("The result matches the record.");
        }
        Ok(exit_code(agrees != Some(false)))
    }

    /// As `test` would run it.
    fn afresh(&self, course: &Course, exercise: &Exercise) -> anyhow::Result<Rerun> {
        let runner = course.runner(self.seed.unwrap_or(course.seed), Cache::open());
        let path = self.work.clone().unwrap_or_else(|| course.enclosing_work());
        let sources = course.work(&path)?.work.sources()?;
        ensure!(
            !sources.is_empty(),
            "{} holds no work\n  fix: give a student's id, or `--work PATH`",
            path.display()
        );
        let assessed = assess(&runner, course, exercise, &sources, RunMode::Alone);
        let case = self.case(performance(&assessed.answer)?)?;
        let program = assessed.program.as_ref().context("the work was not built")?;
        let replay = exercise.kind.replay(&runner, program, &[], self.choice(exercise, &case))?;
        Ok(Rerun { case, replay, warnings: Vec::new(), agrees: None })
    }

    fn case(&self, performance: &Performance) -> anyhow::Result<Case> {
        let cases = || performance.cases.iter();
        let exact = cases().find(|case| case.name == self.case);
        let case =
            exact.or_else(|| cases().find(|case| case.name.eq_ignore_ascii_case(&self.case)));
        case.cloned().with_context(|| {
            let names = Vec::from_iter(cases().map(|case| case.name.as_str())).join(", ");
            plain(&format!("there is no case `{}`\n  fix: choose from {names}", self.case))
        })
    }

    fn choice<'a>(&self, exercise: &Exercise, case: &'a Case) -> RunChoice<'a> {
        // The player can choose among generations, so it is given them all.
        let is_page = self.popup || self.out.is_some();
        let wants_all = self.all || (is_page && exercise.kind.capabilities().has_recordings);
        let telling = case.run.filter(|_| !wants_all || exercise.kind.contest().is_some());
        RunChoice::of(case, self.run.or(telling))
    }
}

fn performance(answer: &Answer) -> anyhow::Result<&Performance> {
    answer.performance.as_ref().ok_or_else(|| {
        let error = answer.compile_error.as_ref().map_or("", |error| &error.text);
        let cause = answer.note().unwrap_or_default();
        anyhow!(plain(format!("{} has no run to show: {cause}\n{error}", answer.name).trim_end()))
    })
}
