//! The mark that work would get, as far as that can be told without the class.

use super::exercise::mark_answer;
use crate::results::{Answer, Benchmarks, ExerciseSummary, Marks, Rules, Scheme, Total};

pub struct Estimate {
    /// By exercise. `None` where only a person can say.
    pub marks: Vec<Option<Marks>>,
    /// `None` unless some of the exercises carry marks, and all of those have one.
    pub total: Option<f64>,
    /// By exercise, how much the total would rise if that one had full marks.
    pub to_gain: Vec<f64>,
}

impl Estimate {
    /// Where there is an absolute mark, the comparative one is taken to be the same. Where there
    /// is not, the benchmark is taken to be its floor.
    pub fn of(answers: &[Answer], exercises: &[ExerciseSummary], rules: &Rules) -> Self {
        let mark = |(answer, exercise): (&Answer, &ExerciseSummary)| {
            let scheme = match exercise.scheme {
                Scheme { absolute: true, .. } => Scheme::ABSOLUTE,
                scheme => Scheme { comparative_quality: false, ..scheme },
            };
            mark_answer(answer, scheme, &Benchmarks::default(), &exercise.rules(rules))
        };
        let marks = Vec::from_iter(answers.iter().zip(exercises).map(mark));
        let total_with = |full: Option<usize>| {
            let mark = |(at, marks): (usize, &Option<Marks>)| {
                if full == Some(at) { Some(100.0) } else { marks.as_ref().map(|it| it.mark) }
            };
            let total = Total::of_marks(marks.iter().enumerate().map(mark), exercises, rules)?;
            (!total.counted.is_empty()).then_some(total.mark)
        };
        let total = total_with(None);
        let gain = |at| total_with(Some(at)).zip(total).map_or(0.0, |(full, now)| full - now);
        Self { to_gain: (0..marks.len()).map(gain).collect(), total, marks }
    }
}
