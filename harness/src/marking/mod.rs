//! Scores to marks. Pure: results in, marks out, and nothing is rounded until it is shown.

mod arithmetic;
mod benchmark;
mod derivation;
mod exercise;
mod rules;
#[cfg(test)]
mod tests;
mod total;

pub use arithmetic::{counted, mean, shown, weighted_mean};
pub use benchmark::{Benchmarks, Curve};
pub use derivation::{Derivation, Step, derivation};
pub use exercise::{Marks, Part, Scheme, mark_attempt};
pub use rules::Rules;
pub use total::Total;

use crate::intake::Standing;
use crate::results::{Results, Status};

/// Fills in the benchmarks, unless they are frozen, and every student's marks, total and status.
pub fn mark_class(results: &mut Results) {
    let Results { rules, exercises, students, frozen_by, .. } = results;
    for (index, exercise) in exercises.iter_mut().enumerate().filter(|_| frozen_by.is_none()) {
        let attempts = students.iter().filter_map(|student| student.exercises.get(index));
        exercise.benchmarks = Benchmarks::of(attempts, rules);
    }
    for student in students {
        for (attempt, exercise) in student.exercises.iter_mut().zip(exercises.iter()) {
            let mut marks = mark_attempt(attempt, exercise.scheme, &exercise.benchmarks, rules);
            if let Some(decision) = &mut attempt.overridden {
                decision.original = marks.as_ref().map(|marks| marks.mark);
                marks.get_or_insert_default().mark = decision.mark;
            }
            attempt.marks = marks;
        }
        student.total = Total::earned(student, exercises, rules);
        if let Some(decision) = &mut student.overridden {
            decision.original = student.total.as_ref().map(|total| total.mark);
            student.total.get_or_insert_default().mark = decision.mark;
        }
        student.status = match student.standing {
            _ if student.overridden.is_some() => Status::Marked,
            Standing::Accepted if student.total.is_some() => Status::Marked,
            Standing::Rejected => Status::Rejected,
            Standing::Missing => Status::Missing,
            Standing::Accepted | Standing::NeedsAttention => Status::NeedsAttention,
        };
    }
}
