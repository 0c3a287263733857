//! `botmark autograde`

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use base64::Engine;

use super::Global;
use crate::base::atomic;
use crate::base::cache::Cache;
use crate::base::terminal::{plain_line, show, tell};
use crate::course::Course;
use crate::export::{ci, gradescope};
use crate::pipeline::Autograded;

#[derive(clap::Args)]
pub struct Autograde {
    /// The submission's folder or zip
    #[arg(default_value = ".")]
    path: PathBuf,
    #[arg(long, value_enum, ignore_case = true)]
    format: Format,
    /// Gradescope's submission_metadata.json, for the points, the student and the time
    #[arg(long, value_name = "FILE")]
    metadata: Option<PathBuf>,
    /// What full marks are worth [default: all of the assignment's points, or else 100]
    #[arg(long, alias = "points", value_name = "POINTS", value_parser = super::export::points)]
    out_of: Option<f64>,
    /// The JSON file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Its results.json
    Gradescope,
    /// JSON for any CI runner, which in GitHub Actions also becomes the step's `result`
    #[value(alias = "github-classroom")]
    Ci,
}

impl Autograde {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        // The feedback is read on a web page.
        console::set_colors_enabled(false);
        let course = global.course()?;
        let metadata = self.metadata.as_deref().map(gradescope::Metadata::read).transpose()?;
        let mut submission = course.work(&self.path)?;
        if let Some(metadata) = &metadata {
            let Course { policy, roster, .. } = &course;
            submission =
                submission.arrived_from_group(&metadata.members, metadata.time, policy, roster);
        }
        let runner = course.runner(course.seed, Cache::open());
        let marked = Autograded::new(&runner, &course, submission)?;
        let view = marked.view();
        let Some(total) = view.total else {
            // With no result, both systems show a failed run rather than a zero.
            marked.causes().for_each(|note| tell!("not marked: {}", plain_line(note)));
            return Ok(ExitCode::FAILURE);
        };
        let result = match self.format {
            Format::Gradescope => {
                let points = self.out_of.or(metadata.map(|metadata| metadata.points));
                gradescope::results(&course, &view, total, points.unwrap_or(100.0))
            }
            Format::Ci => ci::result(&course, &view, total, self.out_of.unwrap_or(100.0)),
        };
        match &self.out {
            Some(path) => atomic::save(path, format!("{result:#}\n"))?,
            None => show(&format!("{result:#}\n"))?,
        }
        let outputs = std::env::var_os("GITHUB_OUTPUT");
        if let Some(outputs) = outputs.filter(|_| self.format == Format::Ci) {
            let encoded = base64::engine::general_purpose::STANDARD.encode(result.to_string());
            let file = OpenOptions::new().append(true).create(true).open(outputs);
            // In one write, so that no other step's line lands inside it.
            file.and_then(|mut file| file.write_all(format!("result={encoded}\n").as_bytes()))
                .context("cannot write to the file that GITHUB_OUTPUT names")?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
