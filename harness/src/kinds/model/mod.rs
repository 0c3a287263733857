//! The process model: bots and the nodes that broker their deals, in FSP, marked by behaviour.

mod assessment;
mod check;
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
use crate::base::input::InputError;
use crate::exercise::{
    Builder, CheckNote, Handout, Identity, Kind, Program, Referee, Replay, RunChoice, Runner,
    Setup, case_of, fill_in,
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
    #[serde(skip)]
    identity: Identity,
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
    Ok(Box::new(ProcessModel { identity: setup.identity(&exercise, []), ..exercise }))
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
        let assessment = Assessment::best(&Model::parse(text)?, &self.checks);
        let comments = comments(&tokens(text)?, &Lines::of(text));
        Ok(assessment
            .context("the model has no composite")?
            .performance(&self.checks, &comments)?)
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

    fn replay(
        &self,
        runner: &Runner,
        program: &Program,
        _: &[Program],
        choice: RunChoice,
    ) -> anyhow::Result<Replay> {
        let (_, case) = case_of(self, runner, program, choice)?;
        let lines = [Some(case.summary), case.fault.map(|fault| fault.message), case.evidence];
        Ok(Replay::text(lines.into_iter().flatten().map(|line| line + "\n").collect()))
    }

    fn check(&self, reference: Option<&Performance>) -> Vec<CheckNote> {
        let score =
            reference.and_then(|reference| reference.absolute).filter(|&score| score < 100.0);
        let failure = |score| {
            format!(
                "the reference model scores {}, not 100; `botmark test` on it says why",
                format_mark(score)
            )
        };
        score.map(failure).map(CheckNote::Failure).into_iter().collect()
    }
}

impl Handout for ProcessModel {
    fn brief(&self, file: &str) -> anyhow::Result<String> {
        let share = |check| format_mark(100.0 * self.checks.of(check) / self.checks.total());
        let rows = Check::ALL
            .map(|check| format!("| {} | {} | {} |", check.name(), check.rule(), share(check)));
        let Size { bots, nodes } = Size::LARGEST;
        let more = json!({ "file": file, "rows": rows.join("\n"), "bots": bots, "nodes": nodes, "states": LIMITS.states });
        fill_in(include_str!("brief.md"), self, more)
    }
}
