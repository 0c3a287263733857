//! The deal broker: a student's monitor, marked by exploring its interleavings.
//!
//! [`search`] has a [`strategy`] choose each [`schedule`] of each [`scenario`]. [`judge`] reads the
//! [`log`] that results, [`score`] turns its findings into marks, and [`lanes`] draws them.

mod breach;
mod exhaustive;
mod guest;
mod judge;
mod lanes;
mod log;
mod property;
mod random;
mod scenario;
mod schedule;
mod score;
mod search;
mod settings;
mod sharing;
mod strategy;
#[cfg(test)]
mod tests;

use anyhow::anyhow;
use serde_json::json;

use super::{Kind, Performance, Problem, Program, Replay, Setup, Which, fill_in};
use crate::build::{Build, Recipe, Sources};
use crate::digest::Digest;
use crate::input::InputError;
use crate::lab::Lab;
use crate::marking::{Scheme, shown};
use guest::Sandboxed;
use property::Definition;
use scenario::SCENARIOS;
use search::Search;
use settings::Settings;

struct Broker {
    name: String,
    settings: Settings,
}

pub fn load(setup: Setup) -> Result<Box<dyn Kind>, InputError> {
    let settings: Settings = setup.settings()?;
    match settings.flaw() {
        Some((key, cause, fix)) => Err(setup.error(key, cause, fix)),
        None => Ok(Box::new(Broker { name: setup.name.to_owned(), settings })),
    }
}

impl Broker {
    fn search(&self, lab: &Lab) -> Search<'_> {
        Search { settings: &self.settings, seed: lab.seed, exercise: &self.name }
    }

    fn property(&self, name: &str) -> anyhow::Result<&'static Definition> {
        self.settings.properties().find(|it| it.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<&str> = self.settings.properties().map(|it| it.name).collect();
            anyhow!("no property is called `{name}`; there are: {}", names.join(", "))
        })
    }

    /// The property's counterexample, or else a schedule of its level, different for each property.
    fn telling_run(&self, lab: &Lab, program: &Program, of: &Definition) -> anyhow::Result<u32> {
        // A trace asks this of every property, and one search answers them all.
        let key = lab.cache.key("broker runs").and(self.fingerprint()).and(lab.seed.to_le_bytes());
        let marked: Performance =
            lab.cache.memo(&key.and(&program.hash), || self.run(lab, program))?;
        let broken = marked.cases.iter().find(|case| case.name == of.name).and_then(|it| it.run);
        let alike = |&index: &usize| SCENARIOS[index].level() == of.property.level();
        let sample = (0..SCENARIOS.len()).filter(alike).cycle().nth(of.property as usize);
        Ok(broken.unwrap_or(sample.unwrap_or(0) as u32))
    }
}

impl Kind for Broker {
    fn scheme(&self) -> Scheme {
        Scheme { absolute: true, comparative: None, comparative_quality: true }
    }

    fn fingerprint(&self) -> String {
        Digest::new(&self.name).and_settings(&self.settings).hex()
    }

    fn build(&self, lab: &Lab, file: &str, sources: &Sources) -> anyhow::Result<Build> {
        let needs = "define `#[derive(Default)] pub struct Node` and `impl Broker for Node`";
        let serve = "::botmark_sdk::executor::serve::<Node>";
        let Build { files, code } =
            lab.compiler.build(&Recipe::module(sources, file, serve, needs.to_owned()))?;
        let code = code.and_then(|code| sharing::refusal(&files).map_or(Ok(code), Err));
        Ok(Build { files, code })
    }

    fn run(&self, lab: &Lab, program: &Program) -> anyhow::Result<Performance> {
        let mut stage = Sandboxed::new(lab, program, &self.settings)?;
        let findings = self.search(lab).explore(&mut stage)?;
        Ok(score::score(&findings, &self.settings, &program.files)?)
    }

    fn replay(
        &self,
        lab: &Lab,
        program: &Program,
        _: &[Program],
        which: Which,
    ) -> anyhow::Result<Replay> {
        let property = self.property(which.case)?;
        let run = which.run.map_or_else(|| self.telling_run(lab, program, property), Ok)?;
        let mut stage = Sandboxed::new(lab, program, &self.settings)?;
        let (scenario, log) = self.search(lab).again(&mut stage, run)?;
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

    fn check(&self, reference: Option<&Performance>) -> Vec<Problem> {
        let short = reference.and_then(|it| it.absolute).filter(|&score| score < 99.995);
        let failure = |score| {
            let fix = "mend it, raise the fuel, or set `standard = 100` if distrust is not taught";
            Problem::Failure(format!("the reference solution scores {}; {fix}", shown(score)))
        };
        short.map(failure).into_iter().collect()
    }

    fn brief(&self, file: &str) -> anyhow::Result<String> {
        let row = |it: &Definition| json!({ "name": it.name, "marks": shown(self.settings.worth(it)), "demand": it.demand });
        let properties: Vec<_> = self.settings.properties().map(row).collect();
        let ceiling = shown(self.settings.standard);
        let more = json!({ "file": file, "properties": properties, "ceiling": ceiling });
        fill_in(include_str!("brief.md"), &self.settings, more)
    }
}
