//! Publishing, which goes ahead only if a copy of the course gives the marks that were reviewed.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{bail, ensure};
use jiff::Timestamp;

use super::{grade, rerun};
use crate::course::Course;
use crate::exercise::Runner;
use crate::moderation::{ClassList, Decisions, changes};
use crate::publication::{Draft, Publication, locate, seat};
use crate::results::{Manifest, Results, Seat};

const REGRADE: &str = "run `botmark grade`, look over the marks, and publish again";

/// Publishes `reviewed`, the results of the last grading, which were marked against `frozen`.
pub fn publish(
    runner: &Runner,
    course: &Course,
    submissions: &Path,
    reviewed: &Results,
    mut frozen: Option<Publication>,
) -> anyhow::Result<Publication> {
    ensure!(
        locate::around(&course.root).is_none(),
        "this course is a publication's archive\n  fix: publish from the course that it was copied from"
    );
    ensure!(
        reviewed.provenance.seed == course.seed,
        "the marks were made with seed {0}, which is not the course's\n  fix: write `seed = {0}` in assignment.toml, or {REGRADE}",
        reviewed.provenance.seed
    );
    let number = locate::latest_number(&course.root)?.unwrap_or(0).saturating_add(1);
    let draft = Draft::new(course, submissions)?;
    let copy = Course::load_with(&draft.course(), None, Some(course.built_ins.clone()))?;
    let mut intake = copy.intake(&copy.root.join("submissions"))?;
    if let Some(frozen) = &mut frozen {
        frozen.keep_hand_ins(&copy, &mut intake)?;
    }
    let decisions = Decisions::load(&copy.files, &ClassList::before_grading(&copy, &intake))?;
    let store = draft.sources();
    // Mostly from the cache.
    let results = grade(runner, &copy, &intake, &store, &decisions, frozen.as_ref())?;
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
            None => rerun::field(runner, exercise, &results, |student| store.load_all(student))?,
        };
        programs.iter().try_for_each(|program| draft.keep(program))?;
        let seats = programs.iter().map(|program| seat(&program.hash, &exercise.name, &results));
        let seats: Vec<Seat> = seats.collect();
        ensure!(
            frozen.is_some() || seats.iter().all(|seat| !seat.students.is_empty()),
            "work on `{}` compiled to other code the second time\n  fix: {REGRADE}",
            exercise.name
        );
        fields.insert(exercise.name.clone(), seats);
    }
    let (format, time) = (Manifest::FORMAT, Timestamp::now());
    let manifest = match frozen {
        Some(frozen) => Manifest { format, number, time, ..frozen.manifest },
        None => {
            let frozen_with = results.provenance.clone();
            Manifest { format, number, time, frozen_by: number, frozen_with, fields }
        }
    };
    let mut resolved = copy.resolved();
    resolved.built_ins.measured = copy.measured(runner)?;
    draft.commit(manifest, results, resolved)
}
