//! `botmark test`

use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;
use serde_json::json;

use super::{Global, exit_code};
use crate::cache::Cache;
use crate::course::{Course, Exercise};
use crate::exercise::Which;
use crate::intake::{self, Standing};
use crate::lab::Lab;
use crate::pipeline::{Assessed, Setting, assess};
use crate::report::self_test;
use crate::results::{Attempt, Verdict};
use crate::terminal::{plain, plain_line, show};

#[derive(clap::Args)]
pub struct Test {
    /// A submission's folder, zip or file [default: the one that you are in]
    path: Option<PathBuf>,
    /// Test only this exercise
    #[arg(long, value_name = "NAME")]
    exercise: Option<String>,
    /// Use this maze instead of the course's
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// Use this seed instead of the course's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Show each step, and what the bot printed
    #[arg(long, value_enum, default_value_t = Tracing::Off)]
    trace: Tracing,
    /// Print the results as JSON; a trace then goes to stderr
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Tracing {
    Off,
    Terminal,
}

impl Test {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let course = Course::load(&global.root()?, self.graph.as_deref())?;
        let exercises = match &self.exercise {
            Some(name) => vec![course.exercise(name)?],
            None => course.exercises.iter().collect(),
        };
        let lab = Lab::new(&course.root, self.seed.unwrap_or(course.seed), Cache::open());
        let path = self.path.clone().unwrap_or_else(|| course.enclosing_work());
        let intake = intake::single(&path, &course.policy, &course.layout())?;
        let submission = intake
            .submissions
            .first()
            .ok_or_else(|| anyhow::anyhow!("{} holds no work", path.display()))?;
        let notes = [&intake.warnings[..], &submission.record.notes].concat();
        notes.iter().for_each(|note| eprintln!("warning: {}", plain_line(note)));

        let sources = submission.work.sources()?;
        let assessed: Vec<Assessed> = exercises
            .par_iter()
            .map(|exercise| assess(&lab, &course, exercise, &sources, Setting::Alone))
            .collect();
        if self.trace == Tracing::Terminal {
            exercises
                .iter()
                .zip(&assessed)
                .try_for_each(|(exercise, assessed)| self.trace(&lab, exercise, assessed))?;
        }
        let attempts: Vec<&Attempt> = assessed.iter().map(|assessed| &assessed.attempt).collect();
        if self.json {
            let exercises = attempts
                .iter()
                .map(|attempt| self_test::json(attempt))
                .collect::<Result<Vec<_>, _>>()?;
            show(&format!(
                "{:#}\n",
                json!({ "format": 1, "seed": lab.seed, "notes": notes, "exercises": exercises })
            ))?;
        } else {
            let texts = attempts
                .iter()
                .zip(&exercises)
                .map(|(attempt, exercise)| self_test::text(attempt, &exercise.file));
            show(&texts.collect::<Vec<_>>().join("\n"))?;
        }
        let found_work = attempts.iter().any(|attempt| attempt.status != Verdict::Missing);
        Ok(exit_code(
            found_work
                && submission.standing == Standing::Accepted
                && attempts.into_iter().all(is_faultless),
        ))
    }

    fn trace(&self, lab: &Lab, exercise: &Exercise, assessed: &Assessed) -> anyhow::Result<()> {
        let (Some(program), Some(performance)) = (&assessed.program, &assessed.attempt.performance)
        else {
            return Ok(());
        };
        for case in &performance.cases {
            let replay =
                exercise.kind.replay(lab, program, &[], Which { case: &case.name, run: None })?;
            let text = plain(&format!("== {} on {}\n{}\n", exercise.name, case.name, replay.text));
            if self.json { eprint!("{text}") } else { show(&text)? }
        }
        Ok(())
    }
}

/// Dying in a maze is a low score, not a fault.
fn is_faultless(attempt: &Attempt) -> bool {
    matches!(attempt.status, Verdict::Ok | Verdict::Missing)
        && attempt.performance.iter().all(|performance| performance.faults().next().is_none())
}
