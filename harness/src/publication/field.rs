//! A contest's programs, as they were frozen.

use std::borrow::Cow;

use super::Seat;
use crate::exercise::Program;

pub struct Field {
    pub programs: Vec<Program>,
    /// Whose each program is.
    pub(super) seats: Vec<Seat>,
}

impl Field {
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
