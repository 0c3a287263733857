//! The programs that a contest's results were played against.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::{FIELD, RESTORE, locate, read_manifest};
use crate::base::Sources;
use crate::base::digest::{Digest, hash};
use crate::exercise::Program;
use crate::results::{Manifest, Results, Seat};

#[derive(Default)]
pub struct Field {
    pub programs: Vec<Program>,
    /// Whose each program is. Empty unless the field is frozen.
    seats: Vec<Seat>,
}

impl Field {
    /// The field behind `results`, for replaying them: the frozen one, or else the `class`'s own.
    pub fn recorded(
        course: &Path,
        results: &Results,
        exercise: &str,
        class: impl FnOnce() -> anyhow::Result<Vec<Program>>,
    ) -> anyhow::Result<Self> {
        let Some(number) = results.frozen_by else {
            return Ok(Self { programs: class()?, seats: Vec::new() });
        };
        let folder = locate::freezing(course, number)?;
        Self::read(&folder, &read_manifest(&folder)?, exercise)
    }

    pub(super) fn read(
        publication: &Path,
        manifest: &Manifest,
        exercise: &str,
    ) -> anyhow::Result<Self> {
        let seats = manifest.fields.get(exercise).cloned().unwrap_or_default();
        let load = |seat: &Seat| {
            let path = program_path(publication, &seat.code_hash);
            let damaged = || format!("{} is missing or damaged\n  fix: {RESTORE}", path.display());
            let code = std::fs::read(&path).ok().with_context(damaged)?;
            ensure!(hash(&code) == seat.code_hash, damaged());
            Ok(Program { code, hash: seat.code_hash.clone(), files: Sources::new() })
        };
        Ok(Self { programs: seats.iter().map(load).collect::<anyhow::Result<_>>()?, seats })
    }

    pub fn place_of(&self, code_hash: &str) -> Option<usize> {
        self.programs.iter().position(|program| program.hash == code_hash)
    }

    pub fn owners_of(&self, code_hash: &str) -> &[String] {
        self.seats.iter().find(|seat| seat.code_hash == code_hash).map_or(&[], |it| &it.students)
    }

    pub fn old_seat_of(&self, student: &str) -> Option<usize> {
        self.seats.iter().position(|seat| seat.students.iter().any(|id| id == student))
    }

    /// The field to play or replay `student`'s program in: new work takes the seat of their old.
    /// A newcomer's is left out of it, and borrows seats.
    pub fn met_by(&self, student: &str, program: &Program) -> Cow<'_, [Program]> {
        let mut field = Cow::from(&self.programs);
        match (self.place_of(&program.hash), self.old_seat_of(student)) {
            (None, Some(seat)) => field.to_mut()[seat] = program.clone(),
            _ if field.is_empty() => field.to_mut().push(program.clone()),
            _ => {}
        }
        field
    }
}

/// The students who entered the program with that hash.
pub fn seat(code_hash: &str, exercise: &str, results: &Results) -> Seat {
    let sitting = results.students.iter().filter(|student| {
        let answer = student.answer(exercise).filter(|answer| answer.counts());
        answer.is_some_and(|answer| answer.code_hash.as_deref() == Some(code_hash))
    });
    let students = sitting.map(|student| student.id.clone()).collect();
    Seat { code_hash: code_hash.to_owned(), students }
}

/// Names a field by its programs' hashes, in order.
pub fn field_hash<'a>(programs: impl IntoIterator<Item = &'a String>) -> String {
    Digest::new("field").and_all(programs).hex()
}

pub(super) fn program_path(publication: &Path, code_hash: &str) -> PathBuf {
    publication.join(FIELD).join(format!("{code_hash}.wasm"))
}
