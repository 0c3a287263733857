//! `botmark workspace`

use std::process::ExitCode;

use anyhow::ensure;

use super::Global;
use crate::base::terminal::show;
use crate::kit::write_workspace;

#[derive(clap::Args)]
pub struct Workspace;

impl Workspace {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let crates = write_workspace(&global.course()?)?;
        ensure!(
            !crates.is_empty(),
            "this course has no game of its own\n  fix: add an exercise with `kind = \"game\"`"
        );
        show(&format!(
            "Wrote Cargo.toml, for your editor and `cargo test`, with the crates {}.\n",
            crates.join(", ")
        ))?;
        Ok(ExitCode::SUCCESS)
    }
}
