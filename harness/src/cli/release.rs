//! `botmark release`

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::Context;

use super::Global;
use crate::base::terminal::{show, tell};
use crate::kit::{Kit, claim_destination};
use crate::language::rust::build::Toolchain;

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
        let folder = claim_destination(&self.dir, &course.root)?;
        let rustc = match &course.rustc {
            Some(release) => release.clone(),
            None => Toolchain::find(&course.root)
                .context("cannot tell which rustc will mark the work")?
                .detail("release")
                .to_owned(),
        };
        let pin = !self.no_pin && can_select(&rustc);
        let kit = Kit::of(&course, &rustc, pin)?;
        folder.fill(|into| kit.write(into))?;
        if !pin && !self.no_pin {
            tell!(
                "note: the kit has no rust-toolchain.toml, which would stop cargo on a machine like \
                 this: rustup has no toolchain named {rustc}, and may not install one. `botmark \
                 test` still warns of another version"
            );
        }
        show(&format!(
            "Made the students' kit in {}, for rustc {rustc}. Read its BRIEF.md, then hand out the \
             folder and the students' program, botmark-student. This program holds solutions.\n",
            self.dir.display()
        ))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Whether a pin would work here. To rustup, `stable` is not `1.95.0` even when it is that version.
fn can_select(release: &str) -> bool {
    let may_install = std::env::var_os("RUSTUP_AUTO_INSTALL").is_none_or(|allowed| allowed != "0");
    let mut rustc = Command::new("rustc");
    rustc.arg("-V").env("RUSTUP_TOOLCHAIN", release);
    may_install || rustc.output().is_ok_and(|output| output.status.success())
}
