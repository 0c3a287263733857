//! Scores to marks. Pure: results in, marks out, and nothing is rounded until it is shown.

mod benchmark;
mod derivation;
mod estimate;
mod exercise;
mod readings;
#[cfg(test)]
mod tests;
mod total;

pub use benchmark::percentile;
pub use derivation::{Derivation, Step};
pub use estimate::Estimate;
pub use exercise::mark_answer;

use crate::results::{Benchmarks, HandInStatus, MarkStatus, Results, Total};

/// Fills in the benchmarks, unless they are frozen, and every student's marks, total and status.
pub fn mark_class(results: &mut Results) {
    let Results { rules, grades, exercises, students, frozen_by, .. } = results;
    for (index, exercise) in exercises.iter_mut().enumerate().filter(|_| frozen_by.is_none()) {
        exercise.benchmarks = Benchmarks::of(students, index, rules);
    }
    for student in students {
        for (answer, exercise) in student.exercises.iter_mut().zip(exercises.iter()) {
            let rules = exercise.rules(rules);
            let mut marks = mark_answer(answer, exercise.scheme, &exercise.benchmarks, &rules);
            if let Some(decision) = &mut answer.overridden {
                decision.original = marks.as_ref().map(|marks| marks.mark);
                marks.get_or_insert_default().mark = decision.mark;
            }
            answer.marks = marks;
        }
        student.total =
            Total::earned(student, exercises, rules).filter(|_| student.holds.is_empty());
        if let Some(decision) = &mut student.overridden {
            decision.original = student.total.as_ref().map(|total| total.mark);
            student.total.get_or_insert_default().mark = decision.mark;
        }
        let grade = student.total.as_ref().and_then(|total| grades.of(total.mark));
        student.grade = grade.map(|(grade, _)| grade.to_owned());
        student.status = match student.standing {
            _ if !student.holds.is_empty() => MarkStatus::Held,
            _ if student.overridden.is_some() => MarkStatus::Marked,
            HandInStatus::Accepted if student.total.is_some() => MarkStatus::Marked,
            HandInStatus::Rejected => MarkStatus::Rejected,
            HandInStatus::Missing => MarkStatus::Missing,
            HandInStatus::Accepted | HandInStatus::NeedsAttention => MarkStatus::NeedsAttention,
        };
    }
}
