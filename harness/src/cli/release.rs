//! `botmark release`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use super::Global;
use crate::build::Toolchain;
use crate::kit::{Kit, check_destination};
use crate::terminal::show;

#[derive(clap::Args)]
pub struct Release {
    /// A new or empty folder
    dir: PathBuf,
    /// Leave out rust-toolchain.toml, for machines where rustup cannot install a toolchain
    #[arg(long)]
    no_pin: bool,
}

impl Release {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let course = global.course()?;
        check_destination(&self.dir, &course.root)?;
        let rustc = match &course.rustc {
            Some(release) => release.clone(),
            None => Toolchain::find(&course.root)
                .context("cannot tell which rustc will mark the work")?
                .detail("release")
                .to_owned(),
        };
        Kit::of(&course, &rustc, !self.no_pin)?.write(&self.dir)?;
        show(&format!(
            "Made the students' kit in {}, for rustc {rustc}. Read its BRIEF.md, then hand out the \
             folder and the botmark program.\n",
            self.dir.display()
        ))?;
        Ok(ExitCode::SUCCESS)
    }
}
