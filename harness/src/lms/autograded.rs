//! One submission marked by itself, as an autograder sees it.
//!
//! With no class there is no benchmark and no tournament, so only absolute marks are given.

use anyhow::ensure;
use rayon::prelude::*;

use crate::course::{Course, Exercise};
use crate::intake::{Standing, Submission};
use crate::lab::Lab;
use crate::marking::{Scheme, mark_class, shown, weighted_mean};
use crate::pipeline::{Setting, assess};
use crate::report::self_test;
use crate::results::{Attempt, Results, Student, Summary};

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
    pub fn new(lab: &Lab, course: &'a Course, submission: Submission) -> anyhow::Result<Self> {
        let exercises = markable(course)?;
        let Submission { id, name, standing, record, work } = submission;
        let sources = work.sources()?;
        // The student sees the cause at once, and can hand in again.
        let standing = if standing == Standing::Accepted || record.mishap {
            standing
        } else {
            Standing::Rejected
        };
        let mut student = Student::new(&id, name, standing, record);
        if standing == Standing::Accepted {
            let attempt = |e: &&Exercise| assess(lab, course, e, &sources, Setting::Alone).attempt;
            student.exercises = exercises.par_iter().map(attempt).collect();
        }
        let summary =
            |e: &&Exercise| Summary::new(&e.name, e.kind_name, e.weight, Scheme::ABSOLUTE);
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

    pub fn attempts(&self) -> impl Iterator<Item = (&Exercise, &Attempt)> {
        self.exercises.iter().copied().zip(&self.student.exercises)
    }

    /// What to tell the student besides the feedback on each exercise.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.student.record.notes.clone();
        if self.student.standing != Standing::Accepted {
            notes.insert(0, "This hand-in was not marked:".to_owned());
        }
        notes.extend(self.student.exercises.iter().filter_map(|attempt| attempt.attention.clone()));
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

pub fn has_hidden_cases(attempt: &Attempt) -> bool {
    attempt.performance.iter().flat_map(|performance| &performance.cases).any(|case| case.hidden)
}

/// What the self-test would say, with nothing of the hidden cases.
pub fn feedback(exercise: &Exercise, attempt: &Attempt) -> String {
    let mut released = attempt.clone();
    if let Some(performance) = released.performance.as_mut().filter(|_| has_hidden_cases(attempt)) {
        performance.cases.retain(|case| !case.hidden);
        performance.tables.clear();
        let scores = performance.cases.iter().filter_map(|case| Some((case.score?, case.weight)));
        performance.absolute = Some(weighted_mean(scores));
    }
    // The student's kit has another seed, so a run's number means nothing there.
    for case in released.performance.iter_mut().flat_map(|performance| &mut performance.cases) {
        case.run = None;
    }
    self_test::text(&released, &exercise.file, &[])
}

/// A mark as a JSON number that reads as it does everywhere else.
pub fn rounded(mark: f64) -> f64 {
    shown(mark).parse().unwrap_or(mark)
}
