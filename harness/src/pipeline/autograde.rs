//! One submission marked by itself, as an autograder sees it.
//!
//! With no class there is no benchmark and no tournament, so only absolute marks are given.

use anyhow::ensure;
use rayon::prelude::*;

use super::{RunMode, assess};
use crate::course::{Course, Exercise};
use crate::exercise::Runner;
use crate::intake::Submission;
use crate::marking::mark_class;
use crate::results::{
    ExerciseSummary, HandInStatus, Hidden, Results, Scheme, Student, StudentView,
};

pub struct Autograded(Results);

/// The exercises that can be marked without a class.
pub fn markable(course: &Course) -> anyhow::Result<Vec<&Exercise>> {
    let exercises: Vec<_> = course.exercises.iter().filter(|e| e.kind.scheme().absolute).collect();
    ensure!(
        exercises.iter().any(|exercise| exercise.weight > 0.0),
        "every exercise that carries marks is marked against the class or by hand\n  fix: use `botmark grade`"
    );
    Ok(exercises)
}

impl Autograded {
    pub fn new(runner: &Runner, course: &Course, submission: Submission) -> anyhow::Result<Self> {
        let exercises = markable(course)?;
        let Submission { id, name, standing, record, work } = submission;
        let sources = work.sources()?;
        // The student sees the cause at once, and can hand in again.
        let standing = if standing == HandInStatus::Accepted || record.mishap {
            standing
        } else {
            HandInStatus::Rejected
        };
        let mut student = Student::new(&id, name, standing, record);
        if standing == HandInStatus::Accepted {
            let answer = |e: &&Exercise| assess(runner, course, e, &sources, RunMode::Alone).answer;
            student.exercises = exercises.par_iter().map(answer).collect();
        }
        let summary = |e: &&Exercise| ExerciseSummary { scheme: Scheme::ABSOLUTE, ..e.summary() };
        let mut results = Results {
            rules: course.rules.clone(),
            exercises: exercises.iter().map(summary).collect(),
            students: vec![student],
            ..Results::default()
        };
        mark_class(&mut results);
        Ok(Self(results))
    }

    /// It has no total after a fault of ours.
    pub fn view(&self) -> StudentView<'_> {
        StudentView::new(&self.0, &self.0.students[0], &[], Hidden::Nothing)
    }

    /// Why there is no total, for the autograder's log.
    pub fn causes(&self) -> impl Iterator<Item = &String> {
        let student = &self.0.students[0];
        student.record.notes.iter().chain(student.exercises.iter().flat_map(|it| &it.attention))
    }
}
