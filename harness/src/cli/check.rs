//! `botmark check`

use std::process::ExitCode;

use console::style;
use rayon::prelude::*;

use super::{Global, exit_code};
use crate::build::Sources;
use crate::cache::Cache;
use crate::course::{Course, Exercise};
use crate::exercise::Problem;
use crate::lab::Lab;
use crate::marking::shown;
use crate::pipeline::{Setting, assess};
use crate::results::{Attempt, Verdict};
use crate::terminal::{plain, show};

#[derive(clap::Args)]
pub struct Check;

impl Check {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let course = global.course()?;
        let solution = course.solution()?;
        let lab = Lab::new(&course.root, course.seed, Cache::open());
        let findings: Vec<_> = course
            .exercises
            .par_iter()
            .map(|exercise| examine(&lab, &course, exercise, &solution))
            .collect();
        let mut all_well = true;
        for (exercise, (reference, problems)) in course.exercises.iter().zip(findings) {
            let failed = problems.iter().any(|problem| matches!(problem, Problem::Failure(_)));
            all_well &= !failed;
            let verdict = if failed { style("FAILED").red() } else { style("ok").green() };
            show(&format!(
                "{}: {verdict}{}\n",
                exercise.name,
                achieved(&reference).unwrap_or_default()
            ))?;
            for problem in problems {
                let (label, text) = match problem {
                    Problem::Warning(text) => ("warning", text),
                    Problem::Failure(text) => ("error", text),
                };
                show(&format!("  {label}: {}\n", plain(text.trim_end()).replace('\n', "\n    ")))?;
            }
        }
        Ok(exit_code(all_well))
    }
}

/// What the reference solution achieved, and whatever is wrong.
fn examine(
    lab: &Lab,
    course: &Course,
    exercise: &Exercise,
    solution: &Sources,
) -> (Attempt, Vec<Problem>) {
    let attempt = |sources| assess(lab, course, exercise, sources, Setting::Alone).attempt;
    let (starter, reference) = rayon::join(|| attempt(&course.starter), || attempt(solution));
    let mut problems = Vec::new();
    for (folder, attempt) in [("starter", &starter), ("solution", &reference)] {
        let path = format!("{folder}/{}", exercise.file);
        problems.extend(match (attempt.status, &attempt.compile_error) {
            (Verdict::Missing, _) if folder == "starter" => {
                Some(Problem::Warning(format!("{path} is missing, so students start from nothing")))
            }
            (Verdict::Missing, _) => Some(Problem::Failure(format!(
                "{path} is missing; add it, to show that the exercise can be done"
            ))),
            (_, Some(error)) => {
                Some(Problem::Failure(format!("{path} does not compile\n{}", error.text)))
            }
            // A starter is incomplete on purpose, and may well be beyond automatic marking.
            (Verdict::NeedsAttention, _)
                if folder == "solution" || attempt.performance.is_none() =>
            {
                attempt.note().map(|cause| Problem::Failure(format!("{path}: {cause}")))
            }
            _ => None,
        });
    }
    if reference.unchanged {
        problems.push(Problem::Failure(format!(
            "starter/{} is the solution; take out what students should write",
            exercise.file
        )));
    }
    let fault = reference.performance.as_ref().and_then(|performance| performance.faults().next());
    problems.extend(
        fault.map(|fault| Problem::Failure(format!("the reference solution has a fault: {fault}"))),
    );
    problems.extend(exercise.kind.check(reference.performance.as_ref()));
    (reference, problems)
}

fn achieved(reference: &Attempt) -> Option<String> {
    let performance = reference.performance.as_ref()?;
    let score =
        performance.absolute.or(performance.measures.first().map(|measure| measure.value))?;
    Some(format!(
        " (the reference solution scores {}, quality {})",
        shown(score),
        shown(reference.quality.as_ref()?.score)
    ))
}
