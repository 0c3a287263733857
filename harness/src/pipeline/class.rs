//! A whole class, in parallel.

use std::collections::BTreeMap;

use anyhow::Context;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::assess::{Assessed, RunMode, assess, guarded};
use super::{contest, groups, latecomers};
use crate::base::timings::phase;
use crate::base::{Sources, progress};
use crate::course::{Course, Exercise};
use crate::exercise::{Program, Runner};
use crate::intake::{Intake, Submission, Work};
use crate::marking::mark_class;
use crate::moderation::Decisions;
use crate::publication::Publication;
use crate::results::{
    self, Answer, AnswerStatus, HandInStatus, Provenance, Results, SourceStore, Student,
};
use crate::sandbox::{ABI, WASMTIME_VERSION};

/// Marks everyone, keeping the sources that were compiled in `store`. Fails, before anything is
/// run, only if the course cannot be marked against what is `published`.
pub fn grade(
    runner: &Runner,
    course: &Course,
    intake: &Intake,
    store: &SourceStore,
    decisions: &Decisions,
    published: Option<&Publication>,
) -> anyhow::Result<Results> {
    let mut results = blank(runner, course, intake);
    let mut frozen_fields = BTreeMap::new();
    if let Some(published) = published {
        published.apply_frozen(course, &mut results)?;
        for exercise in course.exercises.iter().filter(|each| each.kind.contest().is_some()) {
            frozen_fields.insert(&exercise.name, published.field(&exercise.name)?);
        }
    }
    let representatives = groups::representatives(&intake.submissions, published);
    let is_run = |place: usize| {
        representatives[place] == place
            && intake.submissions[place].standing == HandInStatus::Accepted
    };
    let to_run = (0..representatives.len()).filter(|&place| is_run(place)).count();
    let bar = progress::bar("building and running", to_run * course.exercises.len());
    let mark = |(place, submission): (usize, &Submission)| {
        let Submission { id, name, standing, record, work } = submission;
        let holds = decisions.holds_on(id).to_vec();
        let blank = Student { holds, ..Student::new(id, name.clone(), *standing, record.clone()) };
        match is_run(place) {
            true => student(runner, course, blank, work, store, published, &bar),
            false => (blank, Vec::new()),
        }
    };
    let each = intake.submissions.par_iter().enumerate().with_max_len(1);
    let (mut students, mut programs): (Vec<_>, Vec<_>) =
        phase("build and run", || each.map(mark).unzip());
    drop(bar);

    for (index, (exercise, summary)) in
        course.exercises.iter().zip(&mut results.exercises).enumerate()
    {
        summary.identical = identical(&students, index);
        let entries = students.iter_mut().zip(&mut programs).filter_map(|(student, programs)| {
            let program = programs.get_mut(index)?.take()?;
            Some(contest::Entry {
                id: &student.id,
                group: student.record.group.as_deref(),
                answer: student.exercises.get_mut(index)?,
                program,
            })
        });
        if let Some(field) = frozen_fields.get(&exercise.name) {
            latecomers::play(runner, exercise, field, summary, entries.collect());
            latecomers::list(summary, field, &students);
        } else if let Some(standings) = contest::hold(runner, exercise, summary, entries.collect())
        {
            summary.tables.extend(standings);
        }
        let mut answers = students.iter().filter_map(|student| student.exercises.get(index));
        if (summary.scheme.comparative.is_some() || summary.scheme.comparative_quality)
            && published.is_none()
            && answers.any(|answer| answer.status == AnswerStatus::NeedsAttention)
        {
            results.warnings.push(format!(
                "{}: comparative marks may move once the attempts that need attention are marked",
                exercise.name
            ));
        }
    }
    groups::share(&mut students, &representatives);
    results.students = students;
    decisions.apply(&mut results);
    mark_class(&mut results);
    results.warnings.extend(published.and_then(|published| published.rerun_warning(&results)));
    Ok(results)
}

/// The results of a class with nobody in it.
fn blank(runner: &Runner, course: &Course, intake: &Intake) -> Results {
    Results {
        format: results::FORMAT,
        title: course.title.clone(),
        provenance: provenance(runner, course),
        frozen_by: None,
        rules: course.rules.clone(),
        grades: course.grades.clone(),
        exercises: course.exercises.iter().map(Exercise::summary).collect(),
        warnings: intake.warnings.clone(),
        students: Vec::new(),
    }
}

/// One student's answers, and for each the program that is still to play in a contest.
fn student(
    runner: &Runner,
    course: &Course,
    mut student: Student,
    work: &Work,
    store: &SourceStore,
    published: Option<&Publication>,
    bar: &ProgressBar,
) -> (Student, Vec<Option<Program>>) {
    let sources = guarded(|| work.sources().context("cannot read the submission"));
    student.work_hash =
        published.and_then(|it| it.kept_work_hash(&student.id)).or_else(|| work.hash());
    let as_published = |exercise: &Exercise, sources: &Sources| {
        let answer = published?.standing_result(&student, &exercise.name, sources)?;
        let mut files = sources.clone();
        files.retain(|path, _| answer.files.contains_key(path));
        Some(Assessed { answer, files, program: None })
    };
    let answer = |exercise: &Exercise| match &sources {
        Ok(sources) => {
            let Assessed { mut answer, files, program } = as_published(exercise, sources)
                .unwrap_or_else(|| assess(runner, course, exercise, sources, RunMode::Class));
            if let Err(cause) = guarded(|| store.keep(&files)) {
                answer.needs_attention(cause);
            }
            if student.holds.iter().any(|hold| hold.covers(&exercise.name)) {
                answer.hold();
            }
            let program = program.filter(|_| answer.counts() && exercise.kind.contest().is_some());
            (answer, program)
        }
        Err(cause) => (
            Answer {
                attention: Some(cause.clone()),
                ..Answer::new(&exercise.name, AnswerStatus::NeedsAttention)
            },
            None,
        ),
    };
    let (exercises, programs) =
        course.exercises.par_iter().map(answer).inspect(|_| bar.inc(1)).unzip();
    (Student { exercises, ..student }, programs)
}

fn identical(students: &[Student], exercise: usize) -> Vec<Vec<String>> {
    let mut groups: BTreeMap<&String, Vec<String>> = BTreeMap::new();
    for student in students {
        let answer = student.exercises.get(exercise).filter(|answer| answer.counts());
        if let Some(code) = answer.and_then(Answer::essence) {
            groups.entry(code).or_default().push(student.id.clone());
        }
    }
    let mut groups: Vec<Vec<String>> = groups.into_values().filter(|ids| ids.len() > 1).collect();
    groups.sort();
    groups
}

pub fn provenance(runner: &Runner, course: &Course) -> Provenance {
    Provenance {
        botmark: env!("CARGO_PKG_VERSION").to_owned(),
        rustc: runner
            .compiler
            .toolchain()
            .map_or("none", |toolchain| toolchain.version())
            .to_owned(),
        wasmtime: WASMTIME_VERSION.to_owned(),
        sdk: Some(runner.sdk_hash.clone()),
        abi: ABI,
        seed: runner.seed,
        inputs: course.input_hashes(),
        terms: course.terms().into_iter().map(|(name, terms)| (name, terms.abridged())).collect(),
    }
}
