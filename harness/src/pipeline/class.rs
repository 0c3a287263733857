//! A whole class, in parallel.

use std::collections::BTreeMap;

use anyhow::Context;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::assess::{Assessed, Setting, assess, guarded};
use super::{contest, latecomers, progress};
use crate::build::Sources;
use crate::course::{self, Course, Exercise};
use crate::digest::{Digest, hash};
use crate::exercise::Program;
use crate::intake::{Intake, Standing, Submission};
use crate::lab::Lab;
use crate::marking::mark_class;
use crate::moderation::Decisions;
use crate::publication::Publication;
use crate::report::SourceStore;
use crate::results::{self, Attempt, Provenance, Results, Student, Summary, Verdict};
use crate::sandbox::WASMTIME_VERSION;
use crate::timings::phase;

/// Marks everyone, keeping the sources that were compiled in `store`. Fails, before anything is
/// run, only if the course cannot be marked against what is `published`.
pub fn grade(
    lab: &Lab,
    course: &Course,
    intake: &Intake,
    store: &SourceStore,
    decisions: &Decisions,
    published: Option<&Publication>,
) -> anyhow::Result<Results> {
    let mut results = blank(lab, course, intake);
    let mut frozen_fields = BTreeMap::new();
    if let Some(published) = published {
        published.impose(&mut results)?;
        for exercise in course.exercises.iter().filter(|each| each.kind.contest().is_some()) {
            frozen_fields.insert(&exercise.name, published.field(&exercise.name)?);
        }
    }
    let accepted =
        intake.submissions.iter().filter(|submission| submission.standing == Standing::Accepted);
    let bar = progress::bar("building and running", accepted.count() * course.exercises.len());
    let each = intake.submissions.par_iter().with_max_len(1);
    let (mut students, mut programs): (Vec<_>, Vec<_>) = phase("build and run", || {
        each.map(|submission| student(lab, course, submission, store, published, &bar)).unzip()
    });
    drop(bar);

    for (index, (exercise, summary)) in
        course.exercises.iter().zip(&mut results.exercises).enumerate()
    {
        summary.identical = identical(&students, index);
        let entries = students.iter_mut().zip(&mut programs).filter_map(|(student, programs)| {
            let program = programs.get_mut(index)?.take()?;
            Some(contest::Entry {
                id: &student.id,
                attempt: student.exercises.get_mut(index)?,
                program,
            })
        });
        if let Some(field) = frozen_fields.get(&exercise.name) {
            latecomers::play(lab, exercise, field, summary, entries.collect());
            latecomers::list(summary, field, &students);
        } else if let Some(standings) = contest::hold(lab, exercise, summary, entries.collect()) {
            summary.tables.push(standings);
        }
        let mut attempts = students.iter().filter_map(|student| student.exercises.get(index));
        if (summary.scheme.comparative.is_some() || summary.scheme.comparative_quality)
            && published.is_none()
            && attempts.any(|attempt| attempt.status == Verdict::NeedsAttention)
        {
            results.warnings.push(format!(
                "{}: comparative marks may move once the attempts that need attention are marked",
                exercise.name
            ));
        }
    }
    results.students = students;
    decisions.apply(&mut results);
    mark_class(&mut results);
    Ok(results)
}

/// The results of a class with nobody in it.
fn blank(lab: &Lab, course: &Course, intake: &Intake) -> Results {
    let summary = |exercise: &Exercise| {
        Summary::new(&exercise.name, exercise.kind_name, exercise.weight, exercise.kind.scheme())
    };
    Results {
        format: results::FORMAT,
        title: course.title.clone(),
        provenance: provenance(lab, course),
        frozen_by: None,
        rules: course.rules.clone(),
        exercises: course.exercises.iter().map(summary).collect(),
        warnings: intake.warnings.clone(),
        students: Vec::new(),
    }
}

/// One student's attempts, and for each the program that is still to play in a contest.
fn student(
    lab: &Lab,
    course: &Course,
    submission: &Submission,
    store: &SourceStore,
    published: Option<&Publication>,
    bar: &ProgressBar,
) -> (Student, Vec<Option<Program>>) {
    let Submission { id, name, standing, record, work } = submission;
    let mut student = Student::new(id, name.clone(), *standing, record.clone());
    if *standing != Standing::Accepted {
        return (student, Vec::new());
    }
    let sources = guarded(|| work.sources().context("cannot read the submission"));
    student.work_hash = sources.as_ref().ok().map(|all| Digest::new("work").and_files(all).hex());
    let as_published = |exercise: &Exercise, sources: &Sources| {
        let attempt = published?.standing_result(&student, &exercise.name, sources)?;
        let mut files = sources.clone();
        files.retain(|path, _| attempt.files.contains_key(path));
        Some(Assessed { attempt, files, program: None })
    };
    let attempt = |exercise: &Exercise| match &sources {
        Ok(sources) => {
            let Assessed { mut attempt, files, program } = as_published(exercise, sources)
                .unwrap_or_else(|| assess(lab, course, exercise, sources, Setting::Class));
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

pub fn provenance(lab: &Lab, course: &Course) -> Provenance {
    let exercises = course
        .exercises
        .iter()
        .map(|exercise| (exercise.name.clone(), exercise.kind.fingerprint()));
    let files: BTreeMap<String, String> =
        course.exercises.iter().map(|each| (each.name.clone(), each.file.clone())).collect();
    let shared = [
        Digest::new("thresholds").and_settings(&course.thresholds).hex(),
        Digest::new("starter").and_files(&course.starter).hex(),
        Digest::new("layout").and_files(&files).hex(),
    ];
    let exercises = exercises.chain(Provenance::SHARED.map(str::to_owned).into_iter().zip(shared));
    Provenance {
        botmark: env!("CARGO_PKG_VERSION").to_owned(),
        rustc: lab.compiler.toolchain().map_or("none", |toolchain| toolchain.version()).to_owned(),
        wasmtime: WASMTIME_VERSION.to_owned(),
        seed: lab.seed,
        inputs: exercises.chain([(course::FILE.to_owned(), hash(course.toml.text()))]).collect(),
    }
}
