//! The stage at which a class's programs meet each other.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::assess::{self, guarded, note, unwound};
use super::head_to_head;
use crate::base::digest::Digest;
use crate::base::progress;
use crate::base::timings::phase;
use crate::course::Exercise;
use crate::exercise::{Contest, Favouritism, Program, Runner, Standings, Unplayable};
use crate::publication::field_hash;
use crate::results::{Answer, Audience, ExerciseSummary, Favour, Table};
use crate::sandbox::ModuleFailure;

pub struct Entry<'a> {
    pub id: &'a str,
    /// Stands for the id in the standings.
    pub group: Option<&'a str>,
    pub answer: &'a mut Answer,
    pub program: Program,
}

/// The distinct programs, in an order that owes nothing to whose they are. Copies share a place,
/// so that they cannot crowd the field.
pub fn field(programs: impl IntoIterator<Item = Program>) -> Vec<Program> {
    let mut field: Vec<Program> = programs.into_iter().collect();
    field.sort_by(|a, b| a.hash.cmp(&b.hash));
    field.dedup_by(|a, b| a.hash == b.hash);
    field
}

/// Names what a `field` will do in the cache.
pub fn key(runner: &Runner, exercise: &Exercise, field: &[Program]) -> Digest {
    let key =
        runner.cache.key("contest").and(exercise.kind.fingerprint()).and(runner.seed.to_le_bytes());
    key.and_all(field.iter().map(|program| &program.hash))
}

pub fn standings(
    runner: &Runner,
    exercise: &Exercise,
    contest: &dyn Contest,
    field: &[Program],
) -> anyhow::Result<Standings> {
    let play =
        || contest.play(runner, field, &progress::bar(&format!("playing {}", exercise.name), 0));
    phase("contest", || unwound(|| runner.cache.memo(&key(runner, exercise, field), play)))
}

/// Plays `field`, taking out any program that cannot be played and starting again, so that the rest
/// get what they would have got without it. Gives the cause for each that left, by its hash.
fn play_those_that_can(
    runner: &Runner,
    exercise: &Exercise,
    contest: &dyn Contest,
    field: &mut Vec<Program>,
) -> (Option<Standings>, BTreeMap<String, String>) {
    let (mut left_out, mut is_screened) = (BTreeMap::new(), false);
    while !field.is_empty() {
        let error = match standings(runner, exercise, contest, field) {
            Ok(standings) => return (Some(standings), left_out),
            Err(error) => error,
        };
        if let Some(Unplayable(causes)) = error.downcast_ref() {
            let noted = |cause: &String| note(&anyhow::anyhow!("{cause}"));
            left_out.extend(causes.iter().map(|(hash, cause)| (hash.clone(), noted(cause))));
        } else if !std::mem::replace(&mut is_screened, true) {
            // Practice shows all who fail by themselves at once, even where the error names nobody.
            let failure = |program: &Program| {
                let cause = guarded(|| assess::run(runner, exercise, program)).err()?;
                Some((program.hash.clone(), cause))
            };
            left_out.par_extend(field.par_iter().filter_map(failure));
        }
        if let Some(ModuleFailure { hash, .. }) = error.downcast_ref() {
            left_out.insert(hash.to_string(), note(&error));
        }
        let before = field.len();
        field.retain(|program| !left_out.contains_key(&program.hash));
        if field.len() == before {
            left_out.extend(field.drain(..).map(|program| (program.hash, note(&error))));
        }
    }
    (None, left_out)
}

/// Plays the contest, if the exercise is one, and gives the tables of its standings.
pub fn hold(
    runner: &Runner,
    exercise: &Exercise,
    summary: &mut ExerciseSummary,
    entries: Vec<Entry>,
) -> Option<Vec<Table>> {
    let contest = exercise.kind.contest().filter(|_| !entries.is_empty())?;
    let (entrants, programs): (Vec<_>, Vec<_>) = entries
        .into_iter()
        .map(|entry| ((entry.group.unwrap_or(entry.id), entry.answer), entry.program))
        .unzip();
    let mut field = field(programs);
    let (standings, left_out) = play_those_that_can(runner, exercise, contest, &mut field);
    let mut played = Vec::new();
    for (id, answer) in entrants {
        match answer.code_hash.as_ref().and_then(|hash| left_out.get(hash)) {
            Some(cause) => answer.needs_attention(cause.clone()),
            None => played.push((id, answer)),
        }
    }
    let standings = standings?;
    summary.field = Some(field_hash(field.iter().map(|program| &program.hash)));
    let place_of = |answer: &Answer| {
        field.partition_point(|program| Some(&program.hash) < answer.code_hash.as_ref())
    };
    let mut names = vec![Vec::new(); field.len()];
    played.iter().for_each(|(id, answer)| names[place_of(answer)].push((*id).to_owned()));
    let house = standings.house.iter().map(|(name, it)| (format!("{name} (house)"), it.clone()));
    // Copies share a place, which goes by the first of them.
    let firsts = names.iter().map(|ids| ids.first().cloned().unwrap_or_default());
    let players = Vec::from_iter(firsts.chain(house.clone().map(|(name, _)| name)));
    let mut rows = Vec::new();
    for (id, answer) in played {
        let place = place_of(answer);
        let mut performance = standings.performances[place].clone();
        performance.tables.extend(head_to_head::of_player(&standings, &players, place));
        answer.record(performance);
        rows.push((id.to_owned(), standings.students[place].clone()));
    }
    rows.extend(house);
    let mut tables =
        vec![Table::ranking("Standings", Audience::Instructor, &standings.columns, rows)];
    tables.extend(head_to_head::of_leaders(&standings, &players));
    let named = |Favouritism { giver, taker, why }| {
        let (givers, takers) = (names[giver].clone(), names[taker].clone());
        Favour { exercise: exercise.name.clone(), givers, takers, why }
    };
    summary.favours = standings.favouritism.into_iter().map(named).collect();
    Some(tables)
}
