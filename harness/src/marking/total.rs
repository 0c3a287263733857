//! A student's final mark.

use crate::results::{ExerciseSummary, HandInStatus, Rules, Student, Total};

impl Total {
    /// Before any override of the total. `None` when only a person can say.
    pub fn earned(student: &Student, exercises: &[ExerciseSummary], rules: &Rules) -> Option<Self> {
        match student.standing {
            HandInStatus::Accepted => Self::sum(student, exercises, rules),
            HandInStatus::Rejected => Some(Self::default()),
            HandInStatus::Missing | HandInStatus::NeedsAttention => None,
        }
    }

    /// The weight that makes 100.
    pub fn possible(exercises: &[ExerciseSummary], rules: &Rules) -> f64 {
        rules.full_weight(exercises.iter().map(|exercise| (exercise.weight, exercise.required)))
    }

    pub(super) fn less_penalty(mark: f64, percent: f64) -> f64 {
        mark * (1.0 - percent.min(100.0) / 100.0)
    }

    /// `None` if an exercise that carries marks has none yet.
    fn sum(student: &Student, exercises: &[ExerciseSummary], rules: &Rules) -> Option<Self> {
        let marks = student.exercises.iter().map(|answer| Some(answer.marks.as_ref()?.mark));
        let total = Self::of_marks(marks, exercises, rules)?;
        let mark = Self::less_penalty(total.before_penalty, student.record.penalty_percent);
        Some(Self { mark: student.record.late_cap().map_or(mark, |cap| mark.min(cap)), ..total })
    }

    /// With no penalty, from a mark for each of the `exercises`.
    pub(super) fn of_marks(
        marks: impl Iterator<Item = Option<f64>>,
        exercises: &[ExerciseSummary],
        rules: &Rules,
    ) -> Option<Self> {
        let possible = Self::possible(exercises, rules);
        let mut earned = Vec::new();
        for (index, (mark, exercise)) in marks.zip(exercises).enumerate() {
            if exercise.weight > 0.0 {
                earned.push((index, mark? / 100.0 * exercise.weight));
            }
        }
        // Full marks then add up in the same order as `possible`, and so to exactly the same sum.
        rules.keep_best(&mut earned, |(index, points)| (*points, exercises[*index].required));
        let mark = earned.iter().map(|(_, points)| points).sum::<f64>() / possible * 100.0;

        earned.sort_by_key(|(index, _)| *index);
        let counted = earned.iter().map(|(index, _)| exercises[*index].name.clone()).collect();
        Some(Self { counted, before_penalty: mark, mark })
    }
}
