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
use crate::results::{Answer, ExerciseSummary, HandInStatus, Results, Scheme, Student};

pub struct Autograded<'a> {
    pub course: &'a Course,
    /// In the order of the student's attempts, if there are any.
    pub exercises: Vec<&'a Exercise>,
    pub student: Student,
}

/// The exercises that can be marked without a class.
pub fn markable(course: &Course) -> anyhow::Result<Vec<&Exercise>> {
    let exercises: Vec<_> = course.exercises.iter().filter(|e| e.kind.scheme().absolute).collect();
    ensure!(
        exercises.iter().any(|exercise| exercise.weight > 0.0),
        "every exercise that carries marks is marked against the class\n  fix: use `botmark grade`"
    );
    Ok(exercises)
}

impl<'a> Autograded<'a> {
    pub fn new(
        runner: &Runner,
        course: &'a Course,
        submission: Submission,
    ) -> anyhow::Result<Self> {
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
        let summary =
            |e: &&Exercise| ExerciseSummary::new(&e.name, e.kind_name, e.weight, Scheme::ABSOLUTE);
        let mut results = Results {
            rules: course.rules.clone(),
            exercises: exercises.iter().map(summary).collect(),
            students: vec![student],
            ..Results::default()
        };
        mark_class(&mut results);
        Ok(Self { course, exercises, student: results.students.remove(0) })
    }

    /// Out of 100. `None` after a fault of ours.
    pub fn total(&self) -> Option<f64> {
        self.student.total.as_ref().map(|total| total.mark)
    }

    pub fn answers(&self) -> impl Iterator<Item = (&Exercise, &Answer)> {
        self.exercises.iter().copied().zip(&self.student.exercises)
    }

    /// What to tell the student besides the feedback on each exercise.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.student.record.notes.clone();
        if self.student.standing != HandInStatus::Accepted {
            notes.insert(0, "This hand-in was not marked:".to_owned());
        }
        notes.extend(self.student.exercises.iter().filter_map(|answer| answer.attention.clone()));
        for exercise in &self.course.exercises {
            if !exercise.kind.scheme().absolute {
                let name = &exercise.name;
                notes.push(format!("{name} is marked against the class, so it is left out here."));
            }
        }
        let is_compared = |e: &Exercise| e.kind.scheme() != Scheme::ABSOLUTE;
        if self.course.exercises.iter().any(is_compared) {
            notes.push(
                "These are absolute marks; comparative ones need the whole class.".to_owned(),
            );
        }
        notes
    }
}
