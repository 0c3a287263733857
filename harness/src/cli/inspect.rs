//! `botmark inspect`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{Global, graded, is_same_file, keep_apart, nearby};
use crate::base::input::key;
use crate::base::terminal::{plain_line, quoted_path, show};
use crate::course::{self, Course};
use crate::moderation::{self, ClassList, Decisions, INSPECTION_FILE, Worksheet};
use crate::results::{Results, SourceStore};

#[derive(clap::Args)]
pub struct Inspect {
    /// Who will read the work
    #[arg(long, value_name = "NAME")]
    marker: Option<String>,
    /// Only this exercise
    #[arg(long, value_name = "NAME")]
    exercise: Option<String>,
    /// Put codes in place of ids, and blank ids and names out of the sources
    #[arg(long)]
    anonymous: bool,
    /// Draw this many students for a second marker, whether or not their work has been read
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// The seed of the sample [default: the course's]
    #[arg(long, value_name = "N", requires = "sample")]
    seed: Option<u64>,
    /// The worksheet's folder [default: one in the course's worksheets/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Add the marks of a filled-in worksheet to inspection.csv
    #[arg(long, value_name = "FILE", conflicts_with_all = ["exercise", "anonymous", "sample", "out"])]
    collect: Option<PathBuf>,
    /// The results to read [default: the course's reports/results.json]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
}

impl Inspect {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        // The command that was printed for a worksheet must work from wherever it was printed.
        let around = self.collect.as_ref().filter(|_| global.root().is_err());
        let around = around.and_then(|sheet| {
            sheet.ancestors().find(|folder| folder.join(course::FILE).is_file()).map(Path::to_owned)
        });
        let global = &Global { course: around.or(global.course.clone()), ..*global };
        let course = global.course()?;
        let path = graded::path(self.results.as_deref(), global)?;
        let mut results = Results::read(&path)?;
        let class_list = ClassList::as_graded(&course, &results);
        let collected =
            self.collect.as_ref().map(|sheet| self.collect(sheet, &course, &class_list, &results));
        let collected = collected.transpose()?;
        // Marks may have been entered since the last grading.
        Decisions::load(&course.files, &class_list)?.apply(&mut results);
        let store = SourceStore::beside(&path);
        let done = collected.map_or_else(|| self.write(global, &course, &results, &store), Ok)?;
        let findings = moderation::findings(&results);
        show(&(findings.iter().map(|line| plain_line(line) + "\n").collect::<String>() + &done))?;
        Ok(ExitCode::SUCCESS)
    }

    fn marker(&self) -> &str {
        self.marker.as_deref().unwrap_or_default().trim()
    }

    fn collect(
        &self,
        sheet: &Path,
        course: &Course,
        class_list: &ClassList,
        results: &Results,
    ) -> anyhow::Result<String> {
        let sheet = Worksheet::filled_in(sheet)?;
        let rows = moderation::collect(&sheet, &course.files, self.marker(), class_list, results)?;
        Ok(format!(
            "{} added to {INSPECTION_FILE}, {} already there, {} without a mark. `botmark grade` applies them.\n",
            rows.added, rows.already_there, rows.blank
        ))
    }

    fn write(
        &self,
        global: &Global,
        course: &Course,
        results: &Results,
        store: &SourceStore,
    ) -> anyhow::Result<String> {
        let exercise = self.exercise.as_ref().map(|name| course.exercise(name)).transpose()?;
        let worksheet = Worksheet {
            marker: self.marker(),
            exercise: exercise.map(|exercise| exercise.name.as_str()),
            anonymous: self.anonymous,
            sample: self.sample.map(|size| (size as usize, self.seed.unwrap_or(course.seed))),
        };
        let marker = key(worksheet.marker);
        let name = [
            Some(if marker.is_empty() { "all" } else { &marker }),
            worksheet.exercise,
            self.sample.map(|_| "sample"),
            self.anonymous.then_some("anonymous"),
        ];
        let name = Vec::from_iter(name.into_iter().flatten()).join("-");
        let folder = self.out.clone().unwrap_or_else(|| course.root.join("worksheets").join(name));
        keep_apart(&folder, &course.root.join("submissions"))?;
        let written = worksheet.write(&folder, course, results, store)?;
        let kept = match written.kept {
            0 => String::new(),
            kept => format!("; rows already filled in ({kept}) were kept"),
        };
        let sheet = folder.join(Worksheet::FILE);
        let elsewhere = global.course.as_ref().filter(|root| {
            !sheet.starts_with(root) || Course::find().is_ok_and(|here| !is_same_file(&here, root))
        });
        let option = |(name, path): (&str, Option<&PathBuf>)| {
            Some(format!(" {name} {}", quoted_path(path?.display())))
        };
        let options = [("--course", elsewhere), ("--results", self.results.as_ref())];
        let options: String = options.into_iter().filter_map(option).collect();
        Ok(format!(
            "{} to read{kept}. The criteria and the sources are beside the worksheet.\n\
             Worksheet: {sheet}\nWhen it is filled in: botmark inspect --collect {}{options}\n",
            written.to_read,
            quoted_path(nearby(&sheet)),
            sheet = nearby(&sheet),
        ))
    }
}
