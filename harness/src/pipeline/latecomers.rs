//! A contest whose field is frozen: new work plays against it, and changes nobody else's result.

use std::cell::LazyCell;

use super::assess::{note, unwound};
use super::contest::{self, Entry};
use crate::base::arithmetic::format_mark;
use crate::course::Exercise;
use crate::exercise::{Program, Runner};
use crate::publication::Field;
use crate::results::{ExerciseSummary, Student, Table};
use crate::sandbox::ModuleFailure;

const TITLE: &str = "Played after publication";

pub fn play(
    runner: &Runner,
    exercise: &Exercise,
    field: &Field,
    summary: &ExerciseSummary,
    entries: Vec<Entry>,
) {
    let Some(contest) = exercise.kind.contest() else { return };
    // Only for a copy of a frozen program, the rerun of an archive, or a contest that rates.
    let standings =
        LazyCell::new(|| contest::standings(runner, exercise, contest, &field.programs));
    for Entry { id, answer, program, .. } in entries {
        let played = match field.place_of(&program.hash) {
            Some(place) => match &*standings {
                Ok(standings) => Ok(standings.performances[place].clone()),
                Err(error) => Err(explain(error, field, &program)),
            },
            None => {
                let met = field.met_by(id, &program);
                let key = contest::key(runner, exercise, &met).and("late").and(&program.hash);
                let key = key.and_all(field.programs.iter().map(|frozen| &frozen.hash));
                let settled = || standings.as_ref().map_err(|error| anyhow::anyhow!("{error:#}"));
                let play = || contest.play_late(runner, &met, &program, &settled);
                unwound(|| runner.cache.memo(&key, play))
                    .map_err(|error| explain(&error, field, &program))
            }
        };
        match played {
            Ok(mut performance) => {
                for measure in &mut performance.measures {
                    measure.floor = summary.benchmarks.class_and_floor(measure).1;
                }
                answer.record(performance);
            }
            Err(cause) => answer.needs_attention(cause),
        }
    }
}

/// Names the owner of a frozen program that failed. It cannot be left out, since a mark earned in
/// another field would not compare with the published ones.
fn explain(error: &anyhow::Error, field: &Field, own: &Program) -> String {
    let failed = error.downcast_ref::<ModuleFailure>().filter(|it| *it.hash != own.hash);
    match failed.map(|it| field.owners_of(&it.hash)) {
        Some([owner, ..]) => format!("{}, in {owner}'s published entry", note(error)),
        _ => note(error),
    }
}

/// Lists, under the frozen standings, the work that is not in them.
pub fn list(summary: &mut ExerciseSummary, field: &Field, students: &[Student]) {
    let row = |student: &Student| {
        let answer = student.answer(&summary.name).filter(|answer| answer.counts())?;
        let place = field.place_of(answer.code_hash.as_ref()?);
        let seat = match (place, field.old_seat_of(&student.id)) {
            (Some(place), Some(old)) if place == old => return None,
            (Some(_), _) => "that of the same program",
            (None, Some(_)) => "their own",
            (None, None) => "borrowed",
        };
        let measures = answer.performance.as_ref()?.measures.iter();
        let scores: Vec<String> =
            measures.map(|each| format!("{} {}", each.name, format_mark(each.value))).collect();
        Some(vec![student.id.clone(), scores.join(", "), seat.to_owned()])
    };
    let rows: Vec<Vec<String>> = students.iter().filter_map(row).collect();
    summary.tables.retain(|table| table.title != TITLE);
    if !rows.is_empty() {
        summary.tables.push(Table::for_instructor(TITLE, &["student", "score", "seat"], rows));
    }
}
