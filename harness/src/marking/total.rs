//! A student's final mark.

use serde::{Deserialize, Serialize};

use super::Rules;
use crate::intake::Standing;
use crate::results::{Student, Summary};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Total {
    /// The exercises that count, in the course's order.
    pub counted: Vec<String>,
    pub before_penalty: f64,
    pub mark: f64,
}

impl Total {
    /// Before any override of the total. `None` when only a person can say.
    pub fn earned(student: &Student, exercises: &[Summary], rules: &Rules) -> Option<Self> {
        match student.standing {
            Standing::Accepted => Self::sum(student, exercises, rules),
            Standing::Rejected => Some(Self::default()),
            Standing::Missing | Standing::NeedsAttention => None,
        }
    }

    /// The weight that makes 100.
    pub fn possible(exercises: &[Summary], rules: &Rules) -> f64 {
        rules.full_weight(exercises.iter().map(|exercise| exercise.weight))
    }

    /// `None` if an exercise that carries marks has none yet.
    fn sum(student: &Student, exercises: &[Summary], rules: &Rules) -> Option<Self> {
        let possible = Self::possible(exercises, rules);
        let mut earned = Vec::new();
        for (index, (attempt, exercise)) in student.exercises.iter().zip(exercises).enumerate() {
            if exercise.weight > 0.0 {
                earned.push((index, attempt.marks.as_ref()?.mark / 100.0 * exercise.weight));
            }
        }
        // Full marks then add up in the same order as `possible`, and so to exactly the same sum.
        earned.sort_by(|a, b| b.1.total_cmp(&a.1));
        earned.truncate(rules.best);
        let before_penalty =
            earned.iter().map(|(_, points)| points).sum::<f64>() / possible * 100.0;

        earned.sort_by_key(|(index, _)| *index);
        Some(Self {
            counted: earned.iter().map(|(index, _)| exercises[*index].name.clone()).collect(),
            before_penalty,
            mark: before_penalty * (1.0 - student.record.penalty_percent.min(100.0) / 100.0),
        })
    }
}
