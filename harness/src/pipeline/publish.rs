//! Making a publication: it appears whole, and only if its copy of the course gives the same marks.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use jiff::Timestamp;

use crate::base::atomic;
use crate::course::Course;
use crate::exercise::{Program, Runner};
use crate::moderation::{ClassList, Decisions, changes};
use crate::pipeline;
use crate::publication::{
    COURSE, FOLDER, FORMAT, MANIFEST, Manifest, Publication, Seat, archive, program_path,
};
use crate::results::{self, Results, SourceStore};

const REGRADE: &str = "run `botmark grade`, look over the marks, and publish again";

/// Publishes `reviewed`, the results of the last grading, after the course's `latest` publication.
pub fn publish(
    runner: &Runner,
    course: &Course,
    submissions: &Path,
    reviewed: &Results,
    latest: Option<Publication>,
) -> anyhow::Result<Publication> {
    ensure!(
        !latest.as_ref().is_some_and(|latest| latest.is_rerun),
        "this course is a publication's archive\n  fix: publish from the course that it was copied from"
    );
    ensure!(
        reviewed.provenance.seed == course.seed,
        "the marks were made with seed {0}, which is not the course's\n  fix: write `seed = {0}` in assignment.toml, or {REGRADE}",
        reviewed.provenance.seed
    );
    let number = latest.as_ref().map_or(1, |latest| latest.manifest.number + 1);
    let frozen = latest.filter(|_| reviewed.frozen_by.is_some());

    let published = course.root.join(FOLDER);
    let staging = fs::create_dir_all(&published)
        .and_then(|()| tempfile::Builder::new().prefix(".publishing").tempdir_in(&published))
        .with_context(|| format!("cannot write in {}", published.display()))?;
    let folder = staging.path().join("publication");
    archive::copy(course, submissions, &folder.join(COURSE))?;
    let store = SourceStore::in_reports(&folder);
    let results = grade_copy(runner, &folder.join(COURSE), &store, frozen.as_ref())?;
    if let [first, rest @ ..] = &changes(reviewed, &results)[..] {
        bail!(
            "the reports are out of date for {} and {} more: {}\n  fix: {REGRADE}",
            first.id,
            rest.len(),
            first.reasons.join("; ")
        );
    }

    let mut fields = BTreeMap::new();
    for exercise in course.exercises.iter().filter(|exercise| exercise.kind.contest().is_some()) {
        let programs = match &frozen {
            Some(frozen) => frozen.field(&exercise.name)?.programs,
            None => pipeline::rerun::field(runner, exercise, &results, |student| {
                store.load_all(student)
            })?,
        };
        for program in &programs {
            atomic::write(&program_path(&folder, &program.hash), &program.code)?;
        }
        let seats = programs.iter().map(|program| seat(program, &exercise.name, &results));
        let seats: Vec<Seat> = seats.collect();
        ensure!(
            frozen.is_some() || seats.iter().all(|seat| !seat.students.is_empty()),
            "work on `{}` compiled to other code the second time\n  fix: {REGRADE}",
            exercise.name
        );
        fields.insert(exercise.name.clone(), seats);
    }
    let (format, time) = (FORMAT, Timestamp::now());
    let manifest = match frozen {
        Some(frozen) => Manifest { format, number, time, ..frozen.manifest },
        None => Manifest {
            format,
            number,
            time,
            frozen_by: number,
            frozen_with: results.provenance.clone(),
            fields,
        },
    };
    results::write(&folder, &results)?;
    let json = serde_json::to_vec_pretty(&manifest)?;
    atomic::Staged::new(&folder.join(MANIFEST), |file| file.write_all(&json))?
        .synced()?
        .commit()?;
    let place = Publication::folder_of(&course.root, number);
    fs::rename(&folder, &place).with_context(|| format!("cannot make {}", place.display()))?;
    Ok(Publication { folder: place, manifest, results, is_rerun: false })
}

/// Mostly from the cache.
fn grade_copy(
    runner: &Runner,
    root: &Path,
    store: &SourceStore,
    frozen: Option<&Publication>,
) -> anyhow::Result<Results> {
    let course = Course::load(root, None)?;
    let intake = course.intake(&root.join("submissions"))?;
    let decisions = Decisions::load(root, &ClassList::before_grading(&course, &intake))?;
    pipeline::grade(runner, &course, &intake, store, &decisions, frozen)
}

fn seat(program: &Program, exercise: &str, results: &Results) -> Seat {
    let sitting = results.students.iter().filter(|student| {
        let answer = student.answer(exercise).filter(|answer| answer.counts());
        answer.is_some_and(|answer| answer.code_hash.as_ref() == Some(&program.hash))
    });
    Seat {
        code_hash: program.hash.clone(),
        students: sitting.map(|student| student.id.clone()).collect(),
    }
}
