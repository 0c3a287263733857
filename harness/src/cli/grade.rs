//! `botmark grade`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Global, exit_code, keep_apart, nearby};
use crate::cache::Cache;
use crate::lab::Lab;
use crate::moderation::{Decisions, Roll};
use crate::publication::Publication;
use crate::report::{self, SourceStore, closing};
use crate::results::Status;
use crate::terminal::show;
use crate::timings::{self, phase};
use crate::{atomic, pipeline};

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
        let intake = phase("intake", || course.intake(&submissions))?;
        let decisions = Decisions::load(&course.root, &Roll::before_grading(&course, &intake))?;
        let published = if self.afresh { None } else { Publication::current(&course.root)? };
        let _lock = report::Lock::take(&out)?;

        let cache = if self.no_cache { Cache::temporary() } else { Cache::open() };
        let lab = Lab::new(&course.root, self.seed.unwrap_or(course.seed), cache);
        let store = SourceStore::in_reports(&out);
        let results =
            pipeline::grade(&lab, &course, &intake, &store, &decisions, published.as_ref())?;
        // It holds a second copy of the class's results.
        drop(published);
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
