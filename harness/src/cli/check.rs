//! `botmark check`

use std::process::ExitCode;

use console::style;
use rayon::prelude::*;

use super::{Global, exit_code};
use crate::base::Sources;
use crate::base::arithmetic::format_mark;
use crate::base::cache::Cache;
use crate::base::terminal::{plain, show};
use crate::course::{Course, Exercise};
use crate::exercise::{CheckNote, Runner};
use crate::pipeline::{RunMode, assess};
use crate::results::{Answer, AnswerStatus};

#[derive(clap::Args)]
pub struct Check;

impl Check {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let course = global.course()?;
        let solution = course.solution()?;
        let runner = course.runner(course.seed, Cache::open());
        let findings: Vec<_> = course
            .exercises
            .par_iter()
            .map(|exercise| examine(&runner, &course, exercise, &solution))
            .collect();
        let mut all_well = true;
        for (exercise, (reference, notes)) in course.exercises.iter().zip(findings) {
            let failed = notes.iter().any(|note| matches!(note, CheckNote::Failure(_)));
            all_well &= !failed;
            let verdict = if failed { style("FAILED").red() } else { style("ok").green() };
            show(&format!(
                "{}: {verdict}{}\n",
                exercise.name,
                achieved(&reference).unwrap_or_default()
            ))?;
            for note in notes {
                let (label, text) = match note {
                    CheckNote::Remark(text) => ("note", text),
                    CheckNote::Warning(text) => ("warning", text),
                    CheckNote::Failure(text) => ("error", text),
                };
                show(&format!("  {label}: {}\n", plain(text.trim_end()).replace('\n', "\n    ")))?;
            }
        }
        Ok(exit_code(all_well))
    }
}

/// What the reference solution achieved, and whatever is wrong.
fn examine(
    runner: &Runner,
    course: &Course,
    exercise: &Exercise,
    solution: &Sources,
) -> (Answer, Vec<CheckNote>) {
    let assessed = |sources| assess(runner, course, exercise, sources, RunMode::Alone);
    let (starter, solved) = rayon::join(|| assessed(&course.starter).answer, || assessed(solution));
    let reference = solved.answer;
    let (mut notes, capabilities) = (Vec::new(), exercise.kind.capabilities());
    if exercise.is_by_hand() {
        return (reference, notes);
    }
    for (folder, answer) in [("starter", &starter), ("solution", &reference)] {
        let root = exercise.roots.iter().find(|root| answer.files.contains_key(*root));
        let path = format!("{folder}/{}", root.unwrap_or(&exercise.file));
        notes.extend(match (answer.status, &answer.compile_error) {
            (AnswerStatus::Missing, _) if folder == "starter" => Some(CheckNote::Warning(format!(
                "{path} is missing, so students start from nothing"
            ))),
            (AnswerStatus::Missing, _) => Some(CheckNote::Failure(format!(
                "{path} is missing; add it, to show that the exercise can be done"
            ))),
            (_, Some(_)) if folder == "starter" && capabilities.starter_may_fail => None,
            (_, Some(error)) => {
                Some(CheckNote::Failure(format!("{path} does not compile\n{}", error.text)))
            }
            // The kind names the tests that failed, below.
            (AnswerStatus::NeedsAttention, _)
                if capabilities.has_instructors_tests && answer.performance.is_some() =>
            {
                None
            }
            // What stops both is said once.
            (AnswerStatus::NeedsAttention, _)
                if folder == "starter" && answer.attention == reference.attention =>
            {
                None
            }
            // A starter is incomplete on purpose, and may well be beyond automatic marking.
            (AnswerStatus::NeedsAttention, _)
                if folder == "solution" || answer.performance.is_none() =>
            {
                answer.note().map(|cause| CheckNote::Failure(format!("{path}: {cause}")))
            }
            _ => None,
        });
    }
    if reference.unchanged {
        notes.push(CheckNote::Failure(format!(
            "starter/{} is the solution; take out what students should write",
            exercise.file
        )));
    }
    let is_full =
        |it: &Answer| it.performance.as_ref().is_some_and(|it| it.absolute == Some(100.0));
    if capabilities.has_instructors_tests && is_full(&starter) && !reference.unchanged {
        let text = "the starter passes every test; students' own tests are not marked";
        notes.push(CheckNote::Warning(text.to_owned()));
    }
    let fault = reference.performance.as_ref().and_then(|performance| performance.faults().next());
    notes.extend(
        fault.filter(|_| !capabilities.has_instructors_tests).map(|fault| {
            CheckNote::Failure(format!("the reference solution has a fault: {fault}"))
        }),
    );
    notes.extend(exercise.kind.check(reference.performance.as_ref()));
    notes.extend(exercise.kind.rehearse(runner, solved.program.as_ref()));
    (reference, notes)
}

fn achieved(reference: &Answer) -> Option<String> {
    let performance = reference.performance.as_ref()?;
    let score =
        performance.absolute.or(performance.measures.first().map(|measure| measure.value))?;
    Some(format!(
        " (the reference solution scores {}, quality {})",
        format_mark(score),
        format_mark(reference.quality.as_ref()?.score)
    ))
}
