//! `botmark completions` and `botmark man`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use crate::base::terminal::show;

#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut commands: clap::Command) -> anyhow::Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut commands, "botmark", &mut script);
        show(&String::from_utf8(script)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub struct Man {
    /// Where the pages go, one for each command
    dir: PathBuf,
}

impl Man {
    pub fn run(self, commands: clap::Command) -> anyhow::Result<ExitCode> {
        std::fs::create_dir_all(&self.dir)
            .and_then(|()| clap_mangen::generate_to(commands, &self.dir))
            .with_context(|| format!("cannot write to {}", self.dir.display()))?;
        Ok(ExitCode::SUCCESS)
    }
}
