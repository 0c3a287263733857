//! The stage at which a class's programs meet each other.

use super::assess::guarded;
use crate::base::digest::Digest;
use crate::base::progress;
use crate::base::timings::phase;
use crate::course::Exercise;
use crate::exercise::{Contest, Favouritism, Program, Runner, Standings};
use crate::publication::field_hash;
use crate::results::{Answer, Audience, ExerciseSummary, Favour, Table};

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
) -> Result<Standings, String> {
    let play =
        || contest.play(runner, field, &progress::bar(&format!("playing {}", exercise.name), 0));
    phase("contest", || guarded(|| runner.cache.memo(&key(runner, exercise, field), play)))
}

/// Plays the contest, if the exercise is one, and gives the standings.
pub fn hold(
    runner: &Runner,
    exercise: &Exercise,
    summary: &mut ExerciseSummary,
    entries: Vec<Entry>,
) -> Option<Table> {
    let contest = exercise.kind.contest().filter(|_| !entries.is_empty())?;
    let (entrants, programs): (Vec<_>, Vec<_>) = entries
        .into_iter()
        .map(|entry| ((entry.group.unwrap_or(entry.id), entry.answer), entry.program))
        .unzip();
    let field = field(programs);
    summary.field = Some(field_hash(field.iter().map(|program| &program.hash)));
    let standings = match standings(runner, exercise, contest, &field) {
        Ok(standings) => standings,
        Err(cause) => {
            entrants.into_iter().for_each(|(_, answer)| answer.needs_attention(cause.clone()));
            return None;
        }
    };
    let (mut rows, mut names) = (Vec::new(), vec![Vec::new(); field.len()]);
    for (id, answer) in entrants {
        let place =
            field.partition_point(|program| Some(&program.hash) < answer.code_hash.as_ref());
        answer.record(standings.performances[place].clone());
        names[place].push(id.to_owned());
        rows.push((id.to_owned(), standings.students[place].clone()));
    }
    let named = |Favouritism { giver, taker, why }| {
        let (givers, takers) = (names[giver].clone(), names[taker].clone());
        Favour { exercise: exercise.name.clone(), givers, takers, why }
    };
    summary.favours = standings.favouritism.into_iter().map(named).collect();
    rows.extend(
        standings.house.into_iter().map(|(name, figures)| (format!("{name} (house)"), figures)),
    );
    Some(Table::ranking("Standings", Audience::Instructor, &standings.columns, rows))
}
