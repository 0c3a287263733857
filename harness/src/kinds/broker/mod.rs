//! The deal broker: a student's monitor, marked by exploring its interleavings.
//!
//! [`search`] has a [`strategy`] choose each [`schedule`] of each [`scenario`]. [`judge`] reads the
//! [`log`] that results, [`score`] turns its findings into marks, and [`lanes`] draws them.

mod breach;
mod exhaustive;
mod guest;
pub mod judge;
mod lanes;
pub mod log;
mod property;
pub mod random;
pub mod scenario;
pub mod schedule;
mod score;
pub mod search;
pub mod settings;
mod sharing;
pub mod strategy;
#[cfg(test)]
mod tests;

use anyhow::anyhow;
use serde_json::json;

use crate::base::Sources;
use crate::base::arithmetic::format_mark;
use crate::base::input::InputError;
use crate::exercise::{
    Builder, CheckNote, Guide, Handout, Identity, Kind, Program, Referee, Replay, RunChoice,
    Runner, Setup, fill_in,
};
use crate::language::rust::Package;
use crate::language::rust::build::{Build, Recipe};
use crate::results::{Performance, Scheme};
use guest::Sandboxed;
use property::Definition;
use scenario::{SCENARIOS, run_number};
use search::Search;
use settings::Settings;

struct Broker {
    name: String,
    settings: Settings,
    identity: Identity,
}

pub fn load(setup: Setup) -> Result<Box<dyn Kind>, InputError> {
    let settings: Settings = setup.settings()?;
    let identity = setup.identity(&settings, []);
    match settings.flaw() {
        Some((key, cause, fix)) => Err(setup.error(key, cause, fix)),
        None => Ok(Box::new(Broker { name: setup.name.to_owned(), settings, identity })),
    }
}

impl Broker {
    fn search(&self, runner: &Runner) -> Search<'_> {
        Search { settings: &self.settings, seed: runner.seed, exercise: &self.name }
    }

    fn property(&self, name: &str) -> anyhow::Result<&'static Definition> {
        self.settings.properties().find(|it| it.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<&str> = self.settings.properties().map(|it| it.name).collect();
            anyhow!("no property is called `{name}`; there are: {}", names.join(", "))
        })
    }

    /// The property's counterexample, or else a schedule of its level, different for each property.
    fn telling_run(
        &self,
        runner: &Runner,
        program: &Program,
        of: &Definition,
    ) -> anyhow::Result<u32> {
        // A trace asks this of every property, and one search answers them all.
        let key =
            runner.cache.key("broker runs").and(self.fingerprint()).and(runner.seed.to_le_bytes());
        let marked: Performance =
            runner.cache.memo(&key.and(&program.hash), || self.run(runner, program))?;
        let broken = marked.cases.iter().find(|case| case.name == of.name).and_then(|it| it.run);
        let alike = |&index: &usize| SCENARIOS[index].level() == of.property.level();
        let sample = (0..SCENARIOS.len()).filter(alike).cycle().nth(of.property as usize);
        Ok(broken.unwrap_or(run_number(sample.unwrap_or(0), 0)))
    }
}

impl Builder for Broker {
    fn build(&self, runner: &Runner, file: &str, sources: &Sources) -> anyhow::Result<Build> {
        let needs = "define `#[derive(Default)] pub struct Node` and `impl Broker for Node`";
        let serve = "::botmark_sdk::executor::serve::<Node>";
        let Build { files, code, opcodes, warnings } =
            runner.compiler.build(&Recipe::module(sources, file, serve, needs.to_owned()))?;
        let code = code.and_then(|code| sharing::refusal(&files).map_or(Ok(code), Err));
        Ok(Build { files, code, opcodes, warnings })
    }
}

impl Referee for Broker {
    fn scheme(&self) -> Scheme {
        Scheme { absolute: true, comparative: None, comparative_quality: true }
    }

    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn run(&self, runner: &Runner, program: &Program) -> anyhow::Result<Performance> {
        let mut stage = Sandboxed::new(runner, program, &self.settings)?;
        let findings = self.search(runner).explore(&mut stage)?;
        Ok(score::score(&findings, &self.settings, &program.files)?)
    }

    fn replay(
        &self,
        runner: &Runner,
        program: &Program,
        _: &[Program],
        choice: RunChoice,
    ) -> anyhow::Result<Replay> {
        let property = self.property(choice.case)?;
        let run = choice.run.map_or_else(|| self.telling_run(runner, program, property), Ok)?;
        let mut stage = Sandboxed::new(runner, program, &self.settings)?;
        let (scenario, log) = self.search(runner).again(&mut stage, run)?;
        let mut text = format!("Run {run}. {}", lanes::whole(scenario, &log, &program.files));
        let breaches = judge::judge(scenario, &log).breaches;
        if breaches.is_empty() {
            text += "This schedule breaks no property.\n";
        }
        for (at, breach) in breaches {
            text += &format!("{}\n", lanes::fault(&breach, &log.up_to(at)));
        }
        Ok(Replay::text(text))
    }

    fn check(&self, reference: Option<&Performance>) -> Vec<CheckNote> {
        let short = reference.and_then(|it| it.absolute).filter(|&score| score < 99.995);
        let failure = |score| {
            let fix = "mend it, raise the fuel, or set `standard = 100` if distrust is not taught";
            CheckNote::Failure(format!(
                "the reference solution scores {}; {fix}",
                format_mark(score)
            ))
        };
        short.map(failure).into_iter().collect()
    }
}

impl Handout for Broker {
    fn brief(&self, file: &str) -> anyhow::Result<String> {
        let row = |it: &Definition| json!({ "name": it.name, "marks": format_mark(self.settings.worth(it)), "demand": it.demand });
        let properties: Vec<_> = self.settings.properties().map(row).collect();
        let ceiling = format_mark(self.settings.standard);
        let more = json!({ "file": file, "properties": properties, "ceiling": ceiling });
        fill_in(include_str!("brief.md"), &self.settings, more)
    }

    fn package(&self, _: &str) -> Option<Package> {
        let sample_test = Some(include_str!("sample.rs.in").to_owned());
        Some(Package { sample_test, ..Package::default() })
    }

    fn guides(&self, file: &str) -> anyhow::Result<Vec<Guide>> {
        let more = json!({ "file": file, "name": self.name });
        let markdown = fill_in(include_str!("walkthrough.md"), &self.settings, more)?;
        Ok(vec![Guide { name: self.name.clone(), markdown }])
    }
}
