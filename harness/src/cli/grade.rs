//! `botmark grade`

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;

use super::{Global, exit_code, keep_apart, nearby};
use crate::base::atomic::{self, STAGED, cannot_write};
use crate::base::cache::Cache;
use crate::base::lock::Lock;
use crate::base::staged_folder::sweep;
use crate::base::terminal::show;
use crate::base::timings::{self, phase};
use crate::course::Course;
use crate::moderation::{ClassList, Decisions};
use crate::pipeline;
use crate::publication::{Publication, locate};
use crate::report::{self, closing};
use crate::results::{self, MarkStatus, SourceStore};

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
        let root = global.root()?;
        let (published, course) = phase("course", || {
            let published = if self.afresh { None } else { Publication::current(&root)? };
            let course =
                Course::load_with(&root, None, published.as_ref().map(Publication::built_ins));
            anyhow::Ok((published, course?))
        })?;
        let submissions = self.submissions.unwrap_or_else(|| course.root.join("submissions"));
        let out = self.out.unwrap_or_else(|| course.root.join("reports"));
        keep_apart(&out, &submissions)?;
        let intake = phase("intake", || course.intake(&submissions))?;
        let decisions =
            Decisions::load(&course.files, &ClassList::before_grading(&course, &intake))?;
        let _lock = lock(&out)?;

        let cache = if self.no_cache { Cache::temporary() } else { Cache::open() };
        let runner = course.runner(self.seed.unwrap_or(course.seed), cache);
        let store = SourceStore::in_reports(&out);
        let mut results =
            pipeline::grade(&runner, &course, &intake, &store, &decisions, published.as_ref())?;
        if !self.afresh {
            let number = published.as_ref().map(|published| published.manifest.number);
            results.warnings.extend(locate::lost(&root, number));
        }
        // It holds a second copy of the class's results.
        drop(published);
        let pages = phase("pages", || {
            let recorder = pipeline::Recorder::new(&runner, &course, &intake, &results);
            let clips = |student: &_, work: &_| recorder.clips(student, work);
            report::Pages::stage(&out, &runner.cache, &course.feedback, &intake, &results, clips)
        })?;
        phase("reports", || results::write(&out, &results).and_then(|()| pages.commit(&results)))?;
        if let Some(file) = &self.timings {
            atomic::save(file, format!("{:#}\n", timings::report()))?;
        }
        show(&format!(
            "{}Marks: {}\nReport: {}\n",
            closing::summary(&results),
            nearby(&out.join(results::MARKS)),
            nearby(&out.join(report::INDEX))
        ))?;
        Ok(exit_code(
            results.students.iter().all(|student| student.status != MarkStatus::NeedsAttention),
        ))
    }
}

/// Also shows that `out` can be written, before a whole class has run for nothing.
fn lock(out: &Path) -> anyhow::Result<Lock> {
    let writable = fs::create_dir_all(out).and_then(|()| Lock::fresh(out, STAGED, ""));
    let lock = writable.and_then(|_| Lock::take(&out.join(".lock")));
    let lock = lock.with_context(|| cannot_write(out))?.with_context(|| {
        format!(
            "another `botmark grade` is writing to {}\n  fix: wait for it to finish, or choose another `--out`",
            out.display()
        )
    })?;
    // This run may have nothing to write where a killed one did.
    out.read_dir()?.flatten().for_each(|folder| sweep(&folder.path(), STAGED));
    Ok(lock)
}
