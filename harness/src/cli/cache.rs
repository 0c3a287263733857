//! `botmark cache`

use std::process::ExitCode;

use anyhow::Context;

use crate::base::cache::{self, upkeep};
use crate::base::terminal::show;

#[derive(clap::Args)]
pub struct Cache {
    #[arg(value_enum, default_value_t = Action::Info)]
    action: Action,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Action {
    /// Show where it is, and its size
    Info,
    /// Empty it. No mark changes; the next run is only slower
    Clear,
}

impl Cache {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let folder = cache::Cache::folder()
            .context("this user has no cache folder\n  fix: set BOTMARK_CACHE")?;
        if self.action == Action::Clear {
            upkeep::clear(&folder).with_context(|| format!("cannot clear {}", folder.display()))?;
        }
        let entries = upkeep::entries(&folder);
        let mib = entries.iter().map(|entry| entry.bytes).sum::<u64>().div_ceil(1 << 20);
        let bound = upkeep::bound() >> 20;
        show(&format!(
            "{}: {} entries, {mib} MiB of at most {bound} (BOTMARK_CACHE_MIB)\n",
            folder.display(),
            entries.len()
        ))?;
        Ok(ExitCode::SUCCESS)
    }
}
