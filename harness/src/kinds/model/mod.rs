//! The process model: bots and the nodes that broker their deals, in FSP, marked by behaviour.

mod assessment;
mod check;
mod condition;
mod event;
mod feedback;
mod observers;
#[cfg(test)]
mod tests;
mod trial;

use anyhow::Context;
use botmark_fsp::{Budget, ErrorKind, Extent, Model, Note, Target, tokens};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::base::Sources;
use crate::base::arithmetic::format_mark;
use crate::base::input::{InputError, whole};
use crate::exercise::{
    Builder, CheckNote, Guide, Handout, Identity, Kind, Program, Referee, Replay, RunChoice,
    Runner, Setup, case_of, fill_in,
};
use crate::language::Language;
use crate::language::fsp::Fsp;
use crate::language::fsp::comments::{Lines, comments};
use crate::language::rust::build::Build;
use crate::results::{CompileError, Performance, Place, Scheme};
use assessment::{Assessment, LIMITS, candidates, is_resizable};
use check::{Check, Weights};
use event::Size;

#[derive(Serialize, Deserialize)]
struct ProcessModel {
    checks: Weights,
    /// The percentage of functionality for stating when the model can deadlock.
    #[serde(deserialize_with = "whole::<0, 90, _, _>")]
    condition: u32,
    #[serde(skip)]
    identity: Identity,
    #[serde(skip)]
    name: String,
}

pub fn load(setup: Setup) -> Result<Box<dyn Kind>, InputError> {
    let exercise: ProcessModel = setup.settings()?;
    if exercise.checks.total() == 0.0 {
        return Err(setup.error(
            "checks",
            "every check has weight 0",
            "give at least one a weight",
        ));
    }
    let (identity, name) = (setup.identity(&exercise, []), setup.name.to_owned());
    Ok(Box::new(ProcessModel { identity, name, ..exercise }))
}

/// Refuses a text in which no candidate for the whole system compiles.
fn compile(text: &str) -> Result<(), Note> {
    let model = Model::parse(text).map_err(|error| *error.note)?;
    let mut refusal = None;
    for process in candidates(&model) {
        match try_small(&model, process) {
            Ok(()) => return Ok(()),
            Err(error) => refusal = refusal.or(Some(*error.note)),
        }
    }
    Err(refusal.unwrap_or_else(|| Note {
        span: None,
        cause: "there is no composite for the whole system".to_owned(),
        fix: "put the bots and the nodes side by side in `||Graph = (...).`".to_owned(),
    }))
}

/// A sound model has a few hundred states at this size, so passing a limit here is a mistake.
fn try_small(model: &Model, process: &str) -> Result<(), botmark_fsp::Error> {
    let (as_written, budget) = (Target::named(process), Budget::new(LIMITS));
    if is_resizable(model) {
        let small =
            Target { constants: Size { bots: 2, nodes: 2 }.constants(), ..as_written.clone() };
        match model.compile(&small, &budget) {
            Ok(system) => return system.check(Extent::Whole, &budget).map(drop),
            Err(error) if error.kind == ErrorKind::TooLarge => return Err(error),
            // If it compiles as written, this costs one check and not the whole exercise.
            Err(_) => {}
        }
    }
    model.compile(&as_written, &budget).map(drop)
}

impl ProcessModel {
    fn mark(&self, text: &str) -> anyhow::Result<Performance> {
        let model = Model::parse(text)?;
        let assessment =
            Assessment::best(&model, &self.checks).context("the model has no composite")?;
        let comments = comments(&tokens(text)?, &Lines::of(text));
        let mut performance = assessment.performance(&self.checks, &comments)?;
        if self.condition > 0 {
            let percent = f64::from(self.condition);
            let weight = self.checks.total() * percent / (100.0 - percent);
            performance.cases.push(condition::judge(&model, &assessment, weight));
            performance.absolute = Performance::weighing(performance.cases.clone()).absolute;
        }
        Ok(performance)
    }
}

impl Builder for ProcessModel {
    fn build(&self, _: &Runner, file: &str, sources: &Sources) -> anyhow::Result<Build> {
        let text = sources.get(file).context("the model is not among the sources")?;
        let code = compile(text).map(|()| text.clone().into_bytes()).map_err(|note| {
            let place =
                note.span.map(|span| Place { file: file.to_owned(), line: span.line(text) });
            let mut error = CompileError::new(&note.cause, &note.fix);
            error.text = note.render("error", file, text) + "\n";
            error.faults[0].place = place;
            error
        });
        Ok(Build {
            files: Sources::from([(file.to_owned(), text.clone())]),
            code,
            opcodes: String::new(),
            warnings: Vec::new(),
        })
    }

    fn language(&self) -> &'static dyn Language {
        &Fsp
    }
}

impl Referee for ProcessModel {
    fn scheme(&self) -> Scheme {
        Scheme::ABSOLUTE
    }

    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn run(&self, _: &Runner, program: &Program) -> anyhow::Result<Performance> {
        self.mark(str::from_utf8(&program.code)?)
    }

    fn withhold(&self, performance: &mut Performance) {
        condition::withhold(performance);
    }

    fn replay(
        &self,
        runner: &Runner,
        program: &Program,
        _: &[Program],
        choice: RunChoice,
    ) -> anyhow::Result<Replay> {
        let (_, case) = case_of(self, runner, program, choice)?;
        if case.hidden {
            return Ok(Replay::text("Only marking judges the condition.\n".to_owned()));
        }
        let lines = [Some(case.summary), case.fault.map(|fault| fault.message), case.evidence];
        Ok(Replay::text(lines.into_iter().flatten().map(|line| line + "\n").collect()))
    }

    fn check(&self, reference: Option<&Performance>) -> Vec<CheckNote> {
        let score = reference.and_then(|it| it.absolute).filter(|&score| score < 99.995);
        let failure = |score| {
            format!(
                "the reference model scores {}, not 100: {}",
                format_mark(score),
                reference
                    .and_then(|it| it.faults().next())
                    .map_or("`botmark test` on it says why", |fault| &fault.message)
            )
        };
        score.map(failure).map(CheckNote::Failure).into_iter().collect()
    }
}

impl Handout for ProcessModel {
    fn brief(&self, file: &str) -> anyhow::Result<String> {
        let for_checks = f64::from(100 - self.condition);
        let share = |check| format_mark(for_checks * self.checks.of(check) / self.checks.total());
        let rows = Check::ALL
            .map(|check| format!("| {} | {} | {} |", check.name(), check.rule(), share(check)));
        let Size { bots, nodes } = Size::LARGEST;
        let more = json!({ "file": file, "rows": rows.join("\n"), "bots": bots, "nodes": nodes, "states": LIMITS.states });
        fill_in(include_str!("brief.md"), self, more)
    }

    fn guides(&self, file: &str) -> anyhow::Result<Vec<Guide>> {
        let more = json!({ "file": file, "name": self.name });
        let markdown = fill_in(include_str!("walkthrough.md"), self, more)?;
        let reference = include_str!("reference.md").to_owned();
        Ok(vec![
            Guide { name: self.name.clone(), markdown },
            Guide { name: "fsp-reference".to_owned(), markdown: reference },
        ])
    }
}
