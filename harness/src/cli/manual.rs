//! `botmark completions` and `botmark man`

use std::path::PathBuf;
use std::process::ExitCode;

use crate::base::terminal::show;
use crate::base::{atomic, scratch};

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
        let pages = scratch::folder("man")?;
        clap_mangen::generate_to(commands, &pages)?;
        for page in pages.path().read_dir()? {
            let page = page?;
            atomic::write(&self.dir.join(page.file_name()), std::fs::read(page.path())?)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
