//! An [`Assessment`] as students and instructors read it.
//!
//! Which sizes can deadlock is for the student to find, so whatever shows that goes in the
//! instructor's tables, and never in a case or the detail.

use serde_json::json;

use super::assessment::Assessment;
use super::check::{Check, Weights};
use super::event::Size;
use super::trial::Trial;
use crate::base::arithmetic::counted;
use crate::language::fsp::comments::Comment;
use crate::results::{Case, Fault, Performance, Table};

/// Of the student's comments on deadlock, for the instructor.
const MOST_COMMENTS: usize = 20;
const MOST_CHARACTERS: usize = 2000;

impl Assessment {
    pub fn performance(
        &self,
        weights: &Weights,
        comments: &[Comment],
    ) -> serde_json::Result<Performance> {
        let checks =
            Check::ALL.map(|check| json!({ "name": check.name(), "passed": self.passes(check) }));
        let tables = [self.deadlock_table(), claims(comments), self.size_table()];
        let earnings = self.earnings(weights);
        let performance = Performance {
            absolute: Some(self.score(weights)),
            cases: Check::ALL
                .map(|check| self.case(check, earnings[check as usize], weights))
                .into(),
            tables: tables.into_iter().chain(self.missed_deadlock()).collect(),
            attention: self.attention(),
            ..Performance::default()
        };
        performance.with_detail(&json!({ "process": self.process, "checks": checks }))
    }

    fn case(&self, check: Check, score: f64, weights: &Weights) -> Case {
        let mut case = Case {
            name: check.name(),
            score: Some(score),
            weight: weights.of(check),
            ..Case::default()
        };
        let Some((trial, failure)) = self.failure(check) else {
            case.summary = match (self.passes(check) && score > 0.0, self.share().1) {
                (true, Some(until)) => format!("holds, but earns less {until}"),
                (true, None) if score < 100.0 => "holds, but earns less until all do".to_owned(),
                (true, None) => check.rule().to_owned(),
                (false, _) => "cannot be judged until the other failures are mended".to_owned(),
            };
            return case;
        };
        let is_secret = check == Check::Deadlock && trial.size.can_deadlock();
        let extent = if score > 0.0 { "holds at only some sizes" } else { "does not hold" };
        case.summary = format!("{extent}: {}", check.rule());
        let hint = if score > 0.0 { Check::Actions.hint() } else { check.hint() };
        case.fault = Some(Fault::new(&format!("model-{}", check.name()), &failure.message, hint));
        case.evidence =
            failure.trace.as_ref().filter(|_| !is_secret).map(|trace| trial.size.tell(trace));
        case
    }

    fn trial(&self, size: Size) -> Option<&Trial> {
        self.trials.iter().find(|trial| trial.size == size)
    }

    fn deadlock_table(&self) -> Table {
        let cell = |size: Size| match self.trial(size).map(|trial| &trial.report) {
            None => "not checked".to_owned(),
            Some(Err(_)) => "does not compile".to_owned(),
            Some(Ok(report)) => {
                let found = if report.deadlock.is_some() { "deadlock" } else { "none" };
                let right = report.deadlock.is_some() == size.can_deadlock() || !size.is_marked();
                format!("{found}{}", if right { "" } else { " (wrong)" })
            }
        };
        let nodes = 1..=Size::LARGEST.nodes;
        let row = |bots| {
            let cells = nodes.clone().map(|nodes| cell(Size { bots, nodes }));
            [counted(bots, "bot")].into_iter().chain(cells).collect()
        };
        let columns = nodes.clone().map(|nodes| counted(nodes, "node"));
        let columns: Vec<String> = ["size".to_owned()].into_iter().chain(columns).collect();
        let rows = (1..=Size::LARGEST.bots).map(row).collect();
        Table::for_instructor(&format!("Deadlock in {}", self.process), &columns, rows)
    }

    fn size_table(&self) -> Table {
        let row = |trial: &Trial| {
            let failed = Check::ALL.into_iter().filter(|&check| trial.failure(check).is_some());
            let failed: Vec<String> = failed.map(Check::name).collect();
            let states =
                trial.report.as_ref().map_or("-".to_owned(), |report| report.states.to_string());
            vec![
                trial.size.to_string(),
                states,
                if failed.is_empty() { "none".into() } else { failed.join(", ") },
            ]
        };
        let stopped = self.too_large.iter().map(|(size, error)| {
            vec![size.to_string(), "-".to_owned(), format!("not checked: {error}")]
        });
        let rows = self.marked().map(row).chain(stopped).collect();
        Table::for_instructor("Checks by size", &["size", "states", "failed"], rows)
    }

    /// The run that a student is not shown.
    fn missed_deadlock(&self) -> Option<Table> {
        let (trial, failure) =
            self.failure(Check::Deadlock).filter(|(trial, _)| trial.size.can_deadlock())?;
        let told = trial.size.tell(failure.trace.as_ref()?);
        let rows = told.lines().map(|line| vec![line.trim().to_owned()]).collect();
        Some(Table::for_instructor(
            "A run that should end in deadlock, but goes on",
            &["step"],
            rows,
        ))
    }
}

fn claims(comments: &[Comment]) -> Table {
    let row = |comment: &Comment| {
        vec![
            comment.line.to_string(),
            comment.text.replace('\n', " ").chars().take(MOST_CHARACTERS).collect(),
        ]
    };
    let on_deadlock = comments.iter().filter(|comment| comment.is_about_deadlock());
    let mut rows: Vec<_> = on_deadlock.take(MOST_COMMENTS).map(row).collect();
    if rows.is_empty() {
        rows.push(vec!["-".to_owned(), "No comment mentions deadlock.".to_owned()]);
    }
    Table::for_instructor("What the student's comments say of deadlock", &["line", "comment"], rows)
}
