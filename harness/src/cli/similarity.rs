//! `botmark similarity`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{Global, graded, keep_apart, nearby};
use crate::base::cache::Cache;
use crate::base::input::read_versioned;
use crate::base::terminal::{plain_line, show, tell};
use crate::course::Course;
use crate::exercise::Runner;
use crate::intake::Intake;
use crate::report::similarity::{FOLDER, SimilarityPages};
use crate::report::{self, similar_work};
use crate::results::{self, Results};
use crate::similarity::{Outcome, Request};

#[derive(clap::Args)]
pub struct Similarity {
    /// What was handed in [default: the course's submissions/]
    #[arg(long, value_name = "PATH")]
    submissions: Option<PathBuf>,
    /// The reports, in which the pages get a folder [default: the course's reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Compare only this exercise
    #[arg(long, value_name = "NAME")]
    exercise: Option<String>,
    /// An earlier year's submissions or course, besides those in assignment.toml; may be repeated
    #[arg(long, value_name = "PATH")]
    earlier: Vec<PathBuf>,
    /// Write the page of these two, whatever their score
    #[arg(long, num_args = 2, value_names = ["ID", "ID"])]
    pair: Vec<String>,
    /// Use codes for ids, and blank names out of the sources
    #[arg(long)]
    anonymous: bool,
    /// Print the pairs as JSON
    #[arg(long)]
    json: bool,
}

impl Similarity {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let course = global.course()?;
        let submissions = self.submissions.unwrap_or_else(|| course.root.join("submissions"));
        let out = self.out.unwrap_or_else(|| course.root.join("reports"));
        keep_apart(&out, &submissions)?;
        let class = course.intake(&submissions)?;
        let graded = Some(out.join(results::FILE)).filter(|path| path.is_file());
        let graded = graded.map(|path| graded::figures(&path)).transpose()?;
        let mut request = Request {
            pair: &self.pair,
            is_anonymous: self.anonymous,
            ..request(&course, &class, graded.as_ref())
        };
        request.earlier.extend(self.earlier);
        // A part of the comparison never takes the place of the whole.
        let mut folder = vec![FOLDER];
        if let Some(name) = &self.exercise {
            request.exercises = vec![course.exercise(name)?];
            folder.extend(["of", &request.exercises[0].name]);
        }
        folder.extend(self.anonymous.then_some("anonymous"));
        let _lock = graded::lock(&out)?;
        let folder = out.join(folder.join("-"));
        let Outcome { found, warnings, key } =
            write(&request, &course.runner(course.seed, Cache::open()), &folder)?;

        warnings.iter().for_each(|warning| tell!("warning: {}", plain_line(warning)));
        if self.json {
            show(&format!("{}\n", serde_json::to_string_pretty(&found)?))?;
        } else {
            show(&similar_work::summary(&found))?;
            show(&format!("Pages: {}\n", nearby(&folder.join(report::INDEX))))?;
        }
        // The key stays out of the folder, which may be sent on.
        key.iter().for_each(|(code, id)| tell!("key: {code} is {}", plain_line(id)));
        Ok(ExitCode::SUCCESS)
    }
}

/// For the class page: a new comparison if the course asks for one, or else the last that was made.
/// No mark rests on it, so its failure is one of the `warnings`.
pub(super) fn after_grading(
    runner: &Runner,
    course: &Course,
    class: &Intake,
    graded: &mut Results,
    out: &Path,
) -> Option<results::Similarity> {
    let folder = out.join(FOLDER);
    if !course.similarity.with_grade {
        let path = folder.join(results::Similarity::FILE);
        return read_versioned(&path, results::Similarity::FORMAT, "a comparison", "").ok();
    }
    let (found, warnings) = match write(&request(course, class, Some(graded)), runner, &folder) {
        Ok(Outcome { found, warnings, .. }) => (Some(found), warnings),
        Err(error) => (None, vec![format!("{error:#}")]),
    };
    graded.warnings.extend(warnings.iter().map(|warning| format!("similarity: {warning}")));
    found
}

/// As `assignment.toml` has it.
fn request<'a>(course: &'a Course, class: &'a Intake, graded: Option<&'a Results>) -> Request<'a> {
    Request {
        course,
        class,
        exercises: course.exercises.iter().collect(),
        earlier: course.similarity.earlier.iter().map(|path| course.root.join(path)).collect(),
        graded,
        pair: &[],
        is_anonymous: false,
    }
}

fn write(request: &Request, runner: &Runner, folder: &Path) -> anyhow::Result<Outcome> {
    let pages = SimilarityPages::open(folder, &runner.cache, &request.course.title)?;
    let outcome = request.run(runner, |pair, exhibits| pages.add(pair, &exhibits))?;
    pages.commit(&outcome.found)?;
    Ok(outcome)
}
