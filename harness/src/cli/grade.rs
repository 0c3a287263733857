//! `botmark grade`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;

use super::{Global, exit_code, nearby};
use crate::cache::Cache;
use crate::lab::Lab;
use crate::moderation::{Decisions, Roll};
use crate::publication::Publication;
use crate::report::{self, SourceStore, closing};
use crate::results::Status;
use crate::terminal::show;
use crate::timings::{self, phase};
use crate::{atomic, intake, pipeline};

#[derive(clap::Args)]
pub struct Grade {
    /// What was handed in [default: the course's submissions/]
    #[arg(long, value_name = "PATH")]
    submissions: Option<PathBuf>,
    /// Where the reports go [default: the course's reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Use this seed instead of the course's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// Set the benchmarks and play the contests anew, as if nothing were published
    #[arg(long)]
    afresh: bool,
    /// Write where the time and memory went to this file, as JSON
    #[arg(long, value_name = "FILE")]
    timings: Option<PathBuf>,
}

impl Grade {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        self.timings.is_some().then(timings::enable);
        let course = phase("course", || global.course())?;
        let submissions = self.submissions.unwrap_or_else(|| course.root.join("submissions"));
        let out = self.out.unwrap_or_else(|| course.root.join("reports"));
        keep_apart(&out, &submissions)?;
        let intake = phase("intake", || {
            intake::collect(&submissions, &course.policy, &course.register, &course.layout())
        })?;
        let decisions = Decisions::load(&course.root, &Roll::before_grading(&course, &intake))?;
        let published = if self.afresh { None } else { Publication::current(&course.root)? };
        let _lock = report::Lock::take(&out)?;

        let cache = if self.no_cache { Cache::temporary() } else { Cache::open() };
        let lab = Lab::new(&course.root, self.seed.unwrap_or(course.seed), cache);
        let store = SourceStore::in_reports(&out);
        let results =
            pipeline::grade(&lab, &course, &intake, &store, &decisions, published.as_ref())?;
        let pages =
            phase("pages", || report::Pages::stage(&out, &lab, &course, &intake, &results))?;
        phase("reports", || report::write(&out, &results).and_then(|()| pages.commit(&results)))?;
        if let Some(file) = &self.timings {
            atomic::write(file, format!("{:#}\n", timings::report()))?;
        }
        show(&format!(
            "{}Marks: {}\nReport: {}\n",
            closing::summary(&results),
            nearby(&out.join(report::MARKS)),
            nearby(&out.join(report::INDEX))
        ))?;
        Ok(exit_code(
            results.students.iter().all(|student| student.status != Status::NeedsAttention),
        ))
    }
}

pub(super) fn keep_apart(out: &Path, submissions: &Path) -> anyhow::Result<()> {
    ensure!(
        !resolved(out).starts_with(resolved(submissions)),
        "{} is inside the submissions, which are never written\n  fix: choose another `--out`",
        out.display()
    );
    Ok(())
}

/// Where a path really leads, though its last parts may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(real).unwrap_or(path.clone())
}
