//! The programs that a contest's results were played against.

use std::borrow::Cow;
use std::path::Path;

use super::{Manifest, Publication, Seat};
use crate::exercise::Program;
use crate::results::Results;

#[derive(Default)]
pub struct Field {
    pub programs: Vec<Program>,
    /// Whose each program is. Empty unless the field is frozen.
    pub(super) seats: Vec<Seat>,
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
        let folder = match Publication::current_folder(course)? {
            Some(current) if Manifest::read(&current)?.frozen_by == number => current,
            _ => Publication::folder_of(course, number),
        };
        Manifest::read(&folder)?.field(&folder, exercise)
    }

    pub fn place_of(&self, code_hash: &str) -> Option<usize> {
        self.programs.iter().position(|program| program.hash == code_hash)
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
