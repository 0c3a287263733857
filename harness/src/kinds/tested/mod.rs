//! Tested exercises: the student's library, against the instructor's ordinary Rust tests.

mod cases;
mod cfg;
mod imports;
mod outcome;
mod outline;
mod refusal;
mod rig;
mod settings;
mod suite;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Context;
use rayon::prelude::*;
use serde_json::json;

use crate::base::Sources;
use crate::base::input::InputError;
use crate::exercise::{
    Builder, Capabilities, CheckNote, Handout, Identity, Kind, Program, Referee, Replay, RunChoice,
    Runner, Setup, fill_in, position_of,
};
use crate::language::rust::Package;
use crate::language::rust::build::{Build, Crates, Product, Recipe, Target};
use crate::results::{Performance, Scheme};
use outcome::TestOutcome;
use settings::Settings;
use suite::{Reader, Suite, crate_at, read_folder};

struct Tested {
    settings: Settings,
    identity: Identity,
    /// The released ones first.
    suites: Vec<Suite>,
    hidden_files: Vec<PathBuf>,
    inputs: Vec<PathBuf>,
}

pub fn load(setup: Setup) -> Result<Box<dyn Kind>, InputError> {
    let settings = Settings::read(&setup)?;
    let released = read_folder(setup.root, &settings.tests, Some(&settings.hidden))?;
    let hidden = read_folder(setup.root, &settings.hidden, None)?;
    // Hidden tests find the released helpers, such as `mod common;`, as if they lay beside them.
    let beside = |(path, text): (&String, &String)| {
        (path.replacen(&settings.tests, &settings.hidden, 1), text.clone())
    };
    let all = released.iter().map(beside).chain(released.clone()).chain(hidden.clone()).collect();
    let mut suites = Vec::new();
    for (folder, own, files, is_hidden) in
        [(&settings.tests, &released, &released, false), (&settings.hidden, &hidden, &all, true)]
    {
        let reader = Reader { course: setup.root, settings: &settings, files, is_hidden };
        for (name, root) in own.keys().filter_map(|path| Some((crate_at(folder, path)?, path))) {
            suites.push(reader.suite(name, root)?);
        }
    }
    // Without one, the kit would have nothing to test with.
    if !cases::list(&suites).iter().any(|test| !test.suite.is_hidden && test.weight > 0.0) {
        let cause = format!("exercise `{}` has no released test that counts", setup.name);
        let fix = format!(
            "put `.rs` files with `#[test]` functions in {}/, or set `run_ignored = true`",
            settings.tests
        );
        return Err(setup.error("tests", cause, fix));
    }
    // A copy of a released helper is no secret.
    let is_secret = |(path, text): &(&String, &String)| {
        crate_at(&settings.hidden, path).is_some() || !released.values().any(|open| open == *text)
    };
    let hidden_files = hidden.iter().filter(is_secret).map(|(path, _)| path.into()).collect();
    // By text, since a hidden suite knows a released helper by another path.
    let texts: BTreeSet<&String> = suites.iter().flat_map(|suite| suite.sources.values()).collect();
    let used = released.iter().chain(&hidden).filter(|(_, text)| texts.contains(text));
    let used = used.map(|(path, _)| path.into()).collect();
    let inputs = suites.iter().map(|suite| (suite.root.clone(), json!(suite.sources)));
    let identity = setup.identity(&settings, inputs);
    Ok(Box::new(Tested { settings, identity, suites, hidden_files, inputs: used }))
}

impl Tested {
    /// The outcome of each test of `suite`, or of `only` that one.
    fn try_suite(
        &self,
        runner: &Runner,
        program: &Program,
        suite: &Suite,
        only: Option<usize>,
    ) -> anyhow::Result<Vec<TestOutcome>> {
        let rig = rig::build(runner, &self.settings, suite, &program.code)?;
        let module = rig.module.map(|wasm| runner.sandbox.compile(&wasm)?.link()).transpose()?;
        let judge = |(number, test)| match rig.broken.get(&number) {
            Some(words) => Ok(TestOutcome::not_compiled(words)),
            None => {
                outcome::run(module.as_ref().context("no module")?, &self.settings, number, test)
            }
        };
        let wanted = suite.tests().filter(|(number, _)| only.is_none_or(|only| only == *number));
        wanted.collect::<Vec<_>>().into_par_iter().map(judge).collect()
    }

    fn released_suites(&self) -> impl Iterator<Item = &Suite> {
        self.suites.iter().filter(|suite| !suite.is_hidden)
    }

    /// Why a test that passes under `cargo test` might fail here.
    fn likely_cause(&self, outcome: &str) -> &'static str {
        if outcome.starts_with(outcome::NOT_COMPILED) {
            "tests may use only `std` and the library, never an outside crate; check `crate`, \
             `edition` and `features`"
        } else if outcome.starts_with("out-of-") {
            "raise `fuel` or `memory_mib`, or make the test smaller"
        } else if outcome::lacks_platform(outcome) {
            "the sandbox has no threads, files or clock"
        } else if self.suites.iter().any(|suite| suite.mentions("catch_unwind")) {
            "a panic cannot be caught in the sandbox; use `#[should_panic]` for `catch_unwind`"
        } else {
            "mend the test or the solution; `usize` has 32 bits here"
        }
    }
}

impl Builder for Tested {
    fn build(&self, runner: &Runner, file: &str, sources: &Sources) -> anyhow::Result<Build> {
        runner.compiler.build(&Recipe {
            sources,
            root: file,
            crate_name: &self.settings.library,
            edition: &self.settings.edition,
            product: Product::Library,
            appended: String::new(),
            needs: "finish the last item in the file".to_owned(),
            libraries: &[],
            flags: &self.settings.library_flags(),
            target: Target::Bare,
            crates: Crates::Course,
            variables: &[],
        })
    }
}

impl Referee for Tested {
    fn scheme(&self) -> Scheme {
        Scheme::ABSOLUTE
    }

    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn run(&self, runner: &Runner, program: &Program) -> anyhow::Result<Performance> {
        let tried =
            self.suites.par_iter().map(|suite| self.try_suite(runner, program, suite, None));
        let outcomes: Vec<Vec<TestOutcome>> = tried.collect::<anyhow::Result<_>>()?;
        let outcomes: Vec<TestOutcome> = outcomes.into_iter().flatten().collect();
        Ok(cases::performance(&cases::list(&self.suites), &outcomes))
    }

    fn replay(
        &self,
        runner: &Runner,
        program: &Program,
        _: &[Program],
        choice: RunChoice,
    ) -> anyhow::Result<Replay> {
        let tests = cases::list(&self.suites);
        let test = &tests[position_of("test", choice.case, tests.iter().map(|test| &*test.name))?];
        let tried = self.try_suite(runner, program, test.suite, Some(test.number))?.pop();
        let tried = tried.context("the test was not run")?;
        let case = cases::case(test, &tried);
        let output = if case.hidden { "" } else { &tried.output };
        let outcome = case.fault.map_or(case.summary, |fault| fault.to_string());
        Ok(Replay::text(format!("{output}{outcome}\n")))
    }

    fn check(&self, reference: Option<&Performance>) -> Vec<CheckNote> {
        let mut notes = Vec::new();
        let mut said = BTreeSet::new();
        for (name, outcome) in reference.map(cases::failures).unwrap_or_default() {
            if said.insert(outcome.clone()) {
                let fix = self.likely_cause(&outcome);
                let text = format!("the reference solution fails {name}: {outcome}\nfix: {fix}");
                notes.push(CheckNote::Failure(text));
            }
        }
        let ignored: usize = self.suites.iter().map(|suite| suite.ignored).sum();
        if ignored > 0 {
            notes.push(CheckNote::Warning(format!(
                "{ignored} `#[ignore]`d tests are not run; set `run_ignored = true` to mark them"
            )));
        }
        for suite in self.released_suites().filter(|suite| suite.name.contains("hidden")) {
            notes.push(CheckNote::Warning(format!(
                "students get {}; hidden tests belong in {}/",
                suite.root, self.settings.hidden
            )));
        }
        notes
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { has_instructors_tests: true, ..Capabilities::default() }
    }
}

impl Handout for Tested {
    fn brief(&self, file: &str) -> anyhow::Result<String> {
        let tests = cases::list(&self.suites);
        let weights = |is_hidden: bool| -> Vec<f64> {
            let some = tests.iter().filter(|test| test.suite.is_hidden == is_hidden);
            some.map(|test| test.weight).collect()
        };
        let (released, hidden) = (weights(false), weights(true));
        let share = hidden.iter().sum::<f64>() / tests.iter().map(|test| test.weight).sum::<f64>();
        let more = json!({
            "file": file,
            "roots": self.released_suites().map(|suite| &suite.root).collect::<Vec<_>>(),
            "released_count": released.len(),
            "hidden_count": hidden.len(),
            "hidden_share": format!("{:.0}%", share * 100.0),
        });
        fill_in(include_str!("brief.md"), &self.settings, more)
    }

    fn released(&self) -> Vec<PathBuf> {
        let files = self.released_suites().flat_map(|suite| suite.sources.keys());
        files.collect::<BTreeSet<_>>().into_iter().map(PathBuf::from).collect()
    }

    fn hidden(&self) -> Vec<PathBuf> {
        self.hidden_files.clone()
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.inputs.clone()
    }

    fn package(&self, _: &str) -> Option<Package> {
        Some(Package {
            crate_name: Some(self.settings.library.clone()),
            edition: self.settings.edition.clone(),
            tests: self.released_suites().map(|suite| PathBuf::from(&suite.root)).collect(),
            features: self.settings.features.clone(),
            allows_unsafe: self.settings.allow_unsafe
                || self.released_suites().any(|suite| suite.mentions("unsafe")),
            ..Package::default()
        })
    }
}
