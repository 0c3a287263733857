//! `botmark doctor`

use std::process::ExitCode;

use console::style;

use super::{Global, exit_code};
use crate::build::{Recipe, Sources, TARGET, isolation};
use crate::cache::Cache;
use crate::lab::Lab;
use crate::sandbox::WASMTIME_VERSION;
use crate::terminal::{plain, show};

#[derive(clap::Args)]
pub struct Doctor;

impl Doctor {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let root = global.root().unwrap_or_else(|_| std::env::temp_dir());
        let lab = Lab::new(&root, 0, Cache::temporary());
        let toolchain = lab
            .compiler
            .toolchain()
            .map(|toolchain| format!("{}, with {TARGET}", toolchain.version()));
        let mut checks = vec![("toolchain", toolchain)];
        if lab.compiler.toolchain().is_ok() {
            checks
                .push(("build", trial(&lab).map(|()| "a trial bot compiles and loads".to_owned())));
        }
        checks.push((
            "sandbox",
            lab.sandbox.probe().map(|()| format!("wasmtime {WASMTIME_VERSION}")),
        ));
        for (name, outcome) in &checks {
            show(&match outcome {
                Ok(found) => format!("{}    {name}: {found}\n", style("ok").green()),
                Err(error) => {
                    format!("{} {name}: {}\n", style("error").red(), plain(&format!("{error:#}")))
                }
            })?;
        }
        let found = global.course().ok().zip(lab.compiler.toolchain().ok());
        if let Some(warning) = found.and_then(|(course, ours)| course.toolchain_warning(ours)) {
            show(&format!("{}  version: {warning}\n", style("note").yellow()))?;
        }
        show(&match isolation() {
            true => format!(
                "{}    isolation: Landlock hides other files from the compiler\n",
                style("ok").green()
            ),
            false => format!(
                "{}  isolation: no Landlock. Source that reads outside its submission is still refused and \
                 its errors withheld, but only after rustc has read the file. That is fine for a self-test; \
                 grade on Linux 5.13 or later with Landlock enabled\n",
                style("note").yellow()
            ),
        })?;
        show(&match Cache::folder() {
            Some(folder) => format!("{}    cache: {}\n", style("ok").green(), folder.display()),
            None => format!(
                "{}  cache: none; set BOTMARK_CACHE to a folder of yours\n",
                style("note").yellow()
            ),
        })?;
        Ok(exit_code(checks.iter().all(|(_, outcome)| outcome.is_ok())))
    }
}

/// Goes through the real limits and confinement, which is where an unusual machine fails.
fn trial(lab: &Lab) -> anyhow::Result<()> {
    let sources = Sources::from([(
        "trial.rs".to_owned(),
        "fn echo(bytes: &[u8]) -> Vec<u8> { bytes.to_vec() }".to_owned(),
    )]);
    let build = lab.compiler.build(&Recipe::module(&sources, "trial.rs", "echo", String::new()))?;
    lab.sandbox.compile(&build.code.map_err(|error| anyhow::anyhow!(error.text))?).map(drop)
}
