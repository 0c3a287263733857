//! Scores to marks. Pure: results in, marks out, and nothing is rounded until it is shown.

mod arithmetic;
mod benchmark;
mod exercise;
mod rules;
#[cfg(test)]
mod tests;
mod total;

pub use arithmetic::{mean, shown, weighted_mean};
pub use benchmark::{Benchmarks, Curve};
pub use exercise::{Marks, Scheme, mark_attempt};
pub use rules::Rules;
pub use total::Total;

use crate::intake::Standing;
use crate::results::{Results, Status};

/// Fills in the benchmarks, and every student's marks, total and status.
pub fn mark_class(results: &mut Results) {
    let Results { rules, exercises, students, .. } = results;
    for (index, exercise) in exercises.iter_mut().enumerate() {
        let attempts = students.iter().filter_map(|student| student.exercises.get(index));
        exercise.benchmarks = Benchmarks::of(attempts, rules);
    }
    for student in students {
        for (attempt, exercise) in student.exercises.iter_mut().zip(exercises.iter()) {
            attempt.marks = mark_attempt(attempt, exercise.scheme, &exercise.benchmarks, rules);
        }
        student.total = match student.standing {
            Standing::Accepted => Total::of(student, exercises, rules),
            Standing::Rejected => Some(Total::default()),
            Standing::Missing | Standing::NeedsAttention => None,
        };
        student.status = match student.standing {
            Standing::Accepted if student.total.is_some() => Status::Marked,
            Standing::Rejected => Status::Rejected,
            Standing::Missing => Status::Missing,
            Standing::Accepted | Standing::NeedsAttention => Status::NeedsAttention,
        };
    }
}
