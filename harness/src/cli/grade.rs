//! `botmark grade`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Global, exit_code, graded, keep_apart, nearby, similarity};
use crate::base::atomic;
use crate::base::cache::Cache;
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
        let (mut published, course) = phase("course", || {
            let published = if self.afresh { None } else { Publication::current(&root)? };
            let course =
                Course::load_with(&root, None, published.as_ref().map(Publication::built_ins));
            anyhow::Ok((published, course?))
        })?;
        let submissions = self.submissions.unwrap_or_else(|| course.root.join("submissions"));
        let out = self.out.unwrap_or_else(|| course.root.join("reports"));
        keep_apart(&out, &submissions)?;
        let mut intake = phase("intake", || course.intake(&submissions))?;
        if let Some(published) = &mut published {
            published.keep_hand_ins(&course, &mut intake)?;
        }
        let decisions =
            Decisions::load(&course.files, &ClassList::before_grading(&course, &intake))?;
        let _lock = graded::lock(&out)?;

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
        let similar = phase("similarity", || {
            similarity::after_grading(&runner, &course, &intake, &mut results, &out)
        });
        let pages = phase("pages", || {
            let recorder = pipeline::Recorder::new(&runner, &course, &intake, &results);
            let clips = |student: &_, work: &_| recorder.clips(student, work);
            report::Pages::stage(
                &out,
                &runner.cache,
                &course.feedback,
                &intake,
                &results,
                similar.as_ref(),
                clips,
            )
        })?;
        phase("reports", || results::write(&out, &results).and_then(|()| pages.commit(&results)))?;
        if let Some(file) = &self.timings {
            atomic::save(file, format!("{:#}\n", timings::report()))?;
        }
        show(&format!(
            "{}{}Marks: {}\nReport: {}\n",
            closing::summary(&results),
            similar
                .filter(|_| course.similarity.with_grade)
                .as_ref()
                .map(report::similar_work::count)
                .unwrap_or_default(),
            nearby(&out.join(results::MARKS)),
            nearby(&out.join(report::INDEX))
        ))?;
        Ok(exit_code(
            results.students.iter().all(|student| student.status != MarkStatus::NeedsAttention),
        ))
    }
}
