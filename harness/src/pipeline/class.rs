//! A whole class, in parallel.

use std::collections::BTreeMap;

use anyhow::Context;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::assess::{Assessed, Setting, assess, guarded};
use super::{contest, progress};
use crate::course::{self, Course, Exercise};
use crate::digest::hash;
use crate::exercise::Program;
use crate::intake::{Intake, Standing, Submission};
use crate::lab::Lab;
use crate::marking::mark_class;
use crate::report::SourceStore;
use crate::results::{self, Attempt, Provenance, Results, Student, Summary, Verdict};
use crate::sandbox::WASMTIME_VERSION;
use crate::timings::phase;

/// Marks everyone, keeping the sources that were compiled in `store`.
pub fn grade(lab: &Lab, course: &Course, intake: &Intake, store: &SourceStore) -> Results {
    let accepted =
        intake.submissions.iter().filter(|submission| submission.standing == Standing::Accepted);
    let bar = progress::bar("building and running", accepted.count() * course.exercises.len());
    let each = intake.submissions.par_iter().with_max_len(1);
    let (mut students, mut programs): (Vec<_>, Vec<_>) = phase("build and run", || {
        each.map(|submission| student(lab, course, submission, store, &bar)).unzip()
    });
    drop(bar);

    let mut exercises = Vec::new();
    let mut warnings = intake.warnings.clone();
    for (index, exercise) in course.exercises.iter().enumerate() {
        let mut summary = Summary::new(
            &exercise.name,
            exercise.kind_name,
            exercise.weight,
            exercise.kind.scheme(),
        );
        summary.identical = identical(&students, index);
        let entries = students.iter_mut().zip(&mut programs).filter_map(|(student, programs)| {
            let program = programs.get_mut(index)?.take()?;
            Some(contest::Entry {
                id: &student.id,
                attempt: student.exercises.get_mut(index)?,
                program,
            })
        });
        summary.tables.extend(contest::hold(lab, exercise, entries.collect()));
        let is_unsettled = |student: &Student| {
            student
                .exercises
                .get(index)
                .is_some_and(|attempt| attempt.status == Verdict::NeedsAttention)
        };
        if (summary.scheme.comparative.is_some() || summary.scheme.comparative_quality)
            && students.iter().any(is_unsettled)
        {
            warnings.push(format!(
                "{}: comparative marks may move once the attempts that need attention are marked",
                exercise.name
            ));
        }
        exercises.push(summary);
    }
    let mut results = Results {
        format: results::FORMAT,
        title: course.title.clone(),
        provenance: provenance(lab, course),
        frozen_by: None,
        rules: course.rules.clone(),
        exercises,
        warnings,
        students,
    };
    mark_class(&mut results);
    results
}

/// One student's attempts, and for each the program that is still to play in a contest.
fn student(
    lab: &Lab,
    course: &Course,
    submission: &Submission,
    store: &SourceStore,
    bar: &ProgressBar,
) -> (Student, Vec<Option<Program>>) {
    let Submission { id, name, standing, record, work } = submission;
    let student = Student::new(id, name.clone(), *standing, record.clone());
    if *standing != Standing::Accepted {
        return (student, Vec::new());
    }
    let sources = guarded(|| work.sources().context("cannot read the submission"));
    let attempt = |exercise: &Exercise| match &sources {
        Ok(sources) => {
            let Assessed { mut attempt, files, program } =
                assess(lab, course, exercise, sources, Setting::Class);
            if let Err(cause) = guarded(|| store.keep(&files)) {
                attempt.needs_attention(cause);
            }
            let program = program.filter(|_| attempt.counts() && exercise.kind.contest().is_some());
            (attempt, program)
        }
        Err(cause) => (
            Attempt {
                attention: Some(cause.clone()),
                ..Attempt::new(&exercise.name, Verdict::NeedsAttention)
            },
            None,
        ),
    };
    let (exercises, programs) =
        course.exercises.par_iter().map(attempt).inspect(|_| bar.inc(1)).unzip();
    (Student { exercises, ..student }, programs)
}

fn identical(students: &[Student], exercise: usize) -> Vec<Vec<String>> {
    let mut groups: BTreeMap<&String, Vec<String>> = BTreeMap::new();
    for student in students {
        let attempt = student.exercises.get(exercise).filter(|attempt| attempt.counts());
        if let Some(code) = attempt.and_then(|attempt| attempt.code_hash.as_ref()) {
            groups.entry(code).or_default().push(student.id.clone());
        }
    }
    let mut groups: Vec<Vec<String>> = groups.into_values().filter(|ids| ids.len() > 1).collect();
    groups.sort();
    groups
}

fn provenance(lab: &Lab, course: &Course) -> Provenance {
    let exercises = course
        .exercises
        .iter()
        .map(|exercise| (exercise.name.clone(), exercise.kind.fingerprint()));
    Provenance {
        botmark: env!("CARGO_PKG_VERSION").to_owned(),
        rustc: lab.compiler.toolchain().map_or("none", |toolchain| toolchain.version()).to_owned(),
        wasmtime: WASMTIME_VERSION.to_owned(),
        seed: lab.seed,
        inputs: exercises.chain([(course::FILE.to_owned(), hash(course.toml.text()))]).collect(),
    }
}
