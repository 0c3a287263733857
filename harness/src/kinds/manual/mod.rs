//! A file that is marked only by hand, such as a report. Nothing is compiled or run.

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::base::Sources;
use crate::base::input::InputError;
use crate::exercise::{
    Builder, CheckNote, Handout, Identity, Kind, Program, Referee, Replay, RunChoice, Runner,
    Setup, fill_in,
};
use crate::language::Language;
use crate::language::prose::Prose;
use crate::language::rust::Package;
use crate::language::rust::build::Build;
use crate::results::{Performance, Scheme};

#[derive(Serialize, Deserialize)]
struct Settings {}

struct Manual(Identity);

pub fn load(setup: Setup) -> Result<Box<dyn Kind>, InputError> {
    Ok(Box::new(Manual(setup.identity(&setup.settings::<Settings>()?, []))))
}

impl Builder for Manual {
    fn build(&self, _: &Runner, file: &str, sources: &Sources) -> anyhow::Result<Build> {
        let text = sources.get(file).context("the file is not among the sources")?;
        Ok(Build {
            warnings: Vec::new(),
            files: Sources::from([(file.to_owned(), text.clone())]),
            code: Ok(text.clone().into_bytes()),
            opcodes: String::new(),
        })
    }

    fn language(&self) -> &'static dyn Language {
        &Prose
    }
}

impl Referee for Manual {
    fn scheme(&self) -> Scheme {
        Scheme::BY_HAND
    }

    fn identity(&self) -> &Identity {
        &self.0
    }

    fn run(&self, _: &Runner, _: &Program) -> anyhow::Result<Performance> {
        Ok(Performance::default())
    }

    fn replay(
        &self,
        _: &Runner,
        _: &Program,
        _: &[Program],
        _: RunChoice,
    ) -> anyhow::Result<Replay> {
        bail!("this exercise is marked by hand, so there is nothing to replay")
    }

    fn check(&self, _: Option<&Performance>) -> Vec<CheckNote> {
        Vec::new()
    }
}

impl Handout for Manual {
    fn brief(&self, file: &str) -> anyhow::Result<String> {
        fill_in(include_str!("brief.md"), &Settings {}, json!({ "file": file }))
    }

    fn package(&self, _: &str) -> Option<Package> {
        None
    }
}
