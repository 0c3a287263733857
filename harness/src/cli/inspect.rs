//! `botmark inspect`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{Global, graded, is_same_file, keep_apart, nearby};
use crate::base::atomic;
use crate::base::cache::Cache;
use crate::base::input::key;
use crate::base::terminal::{plain_line, quoted_path, show, warn_once};
use crate::course::{self, Course};
use crate::moderation::{
    self, Archive, ClassList, Collected, Decisions, INSPECTION_FILE, Marker, Progress,
    REPLACED_FILE, Rubric, SHARES_FILE, Sharing, Unit, Worksheet,
};
use crate::report::{marker_page, text_table};
use crate::results::Results;

#[derive(clap::Args)]
pub struct Inspect {
    /// Who will read the work
    #[arg(long, value_name = "NAME")]
    marker: Option<String>,
    /// Divide the work among these: AB,CD evenly; AB:2,CD by weight; AB=Mon,CD=Tue+Wed with --by
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with_all = ["marker", "sample", "collect"])]
    markers: Vec<Marker>,
    /// Keep each of these with one marker
    #[arg(long, value_enum, default_value_t = Unit::Student, requires = "markers")]
    by: Unit,
    /// Give this many students a second marker as well
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        hide_default_value = true,
        requires = "markers"
    )]
    overlap: usize,
    /// Divide all unread work again, whoever has it now
    #[arg(long, requires = "markers")]
    afresh: bool,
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
    /// The marker's folder; with --markers, where theirs go [default: in the course's worksheets/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Take what mark.html saved, a filled-in worksheet, or a marker's folder into inspection.csv
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["exercise", "anonymous", "sample", "out"])]
    collect: Vec<PathBuf>,
    /// The results to read [default: the course's reports/results.json]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
}

impl Inspect {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        // The command that was printed for a worksheet must work from wherever it was printed.
        let around = self.collect.first().filter(|_| global.root().is_err());
        let around = around.and_then(|sheet| {
            sheet.ancestors().find(|folder| folder.join(course::FILE).is_file()).map(Path::to_owned)
        });
        let global = &Global { course: around.or(global.course.clone()), ..*global };
        let course = global.course()?;
        let path = graded::path(self.results.as_deref(), global)?;
        let mut results = graded::figures(&path)?;
        let class_list = ClassList::as_graded(&course, &results);
        // Marks may have been entered since the last grading.
        let bring_up_to_date = |results: &mut Results| {
            Decisions::load(&course.files, &class_list).map(|decisions| decisions.apply(results))
        };
        let exercise = self.exercise.as_ref().map(|name| course.exercise(name)).transpose()?;
        let exercise = exercise.map(|exercise| exercise.name.as_str());

        let done = if self.collect.is_empty() {
            let rubric = Rubric::open_or_create(&course)?;
            if !self.markers.is_empty() {
                let (unit, overlap, afresh) = (self.by, self.overlap, self.afresh);
                let sharing = Sharing {
                    markers: &self.markers,
                    unit,
                    exercise,
                    overlap,
                    afresh,
                    seed: course.seed,
                };
                let mut now = results.clone();
                sharing.run(&course.files, &class_list, || {
                    Ok(bring_up_to_date(&mut now).map(|()| now)?)
                })?;
            }
            bring_up_to_date(&mut results)?;
            let archive = Archive::beside(&path)?;
            let folders = Folders {
                options: &self,
                course: &course,
                results: &results,
                exercise,
                rubric,
                archive,
            };
            folders.write_all(global)?
        } else {
            let collected = self.collect(&course, &class_list, &results)?;
            bring_up_to_date(&mut results)?;
            collected
        };
        let findings = moderation::findings(&results);
        show(&(findings.iter().map(|line| plain_line(line) + "\n").collect::<String>() + &done))?;
        Ok(ExitCode::SUCCESS)
    }

    fn marker(&self) -> &str {
        self.marker.as_deref().unwrap_or_default().trim()
    }

    /// Says what became of each file at once, since a later one may be refused.
    fn collect(
        &self,
        course: &Course,
        class_list: &ClassList,
        results: &Results,
    ) -> anyhow::Result<String> {
        let files = self.collect.iter().map(|given| moderation::files_to_collect(given));
        let files = files.collect::<Result<Vec<_>, _>>()?.concat();
        for file in &files {
            let Collected { added, revised, already_there, blank, notes } =
                moderation::collect(file, &course.files, self.marker(), class_list, results)?;
            let notes = String::from_iter(notes.iter().map(|note| plain_line(note) + "\n"));
            let name = if files.len() > 1 {
                plain_line(&nearby(file).to_string()) + ": "
            } else {
                String::new()
            };
            let revised = match revised {
                0 => String::new(),
                count => format!(", {count} revised ({REPLACED_FILE} keeps what was there)"),
            };
            show(&format!(
                "{notes}{name}{added} added to {INSPECTION_FILE}{revised}, {already_there} already there, {blank} without a mark.\n"
            ))?;
        }
        Ok("`botmark grade` applies them.\n".to_owned())
    }
}

/// All that goes into markers' folders.
struct Folders<'a> {
    options: &'a Inspect,
    course: &'a Course,
    results: &'a Results,
    exercise: Option<&'a str>,
    rubric: Rubric,
    archive: Archive,
}

impl Folders<'_> {
    fn write_all(&self, global: &Global) -> anyhow::Result<String> {
        let Inspect { markers, out, .. } = self.options;
        let usual = self.course.root.join("worksheets");
        if markers.is_empty() {
            let marker = self.options.marker();
            let folder = out.clone().unwrap_or_else(|| usual.join(self.folder_name(marker)));
            let (to_read, kept) = self.write(marker, &folder)?;
            let kept = if kept == 0 {
                String::new()
            } else {
                format!("; rows already filled in ({kept}) were kept")
            };
            let sheet = folder.join(Worksheet::FILE);
            return Ok(format!(
                "{to_read} to read{kept}. The rubric is {}.\nPage: {}\nWorksheet: {}\n\
                 Put the file that the page saves in that folder, or fill in the worksheet. Then: {}\n",
                Rubric::FILE,
                nearby(&folder.join(marker_page::FILE)),
                nearby(&sheet),
                self.collect_command(global, &[folder])
            ));
        }
        let folders = markers
            .iter()
            .map(|it| out.as_ref().unwrap_or(&usual).join(self.folder_name(&it.name)));
        let folders = Vec::from_iter(folders);
        let mut rows = vec![["marker", "to read", "folder"].map(str::to_owned).to_vec()];
        for (Marker { name, .. }, folder) in markers.iter().zip(&folders) {
            rows.push(vec![
                name.clone(),
                self.write(name, folder)?.0.to_string(),
                nearby(folder).to_string(),
            ]);
        }
        for other in Progress::of(self.results).markers.iter().filter(|it| it.read < it.of) {
            if !markers.iter().any(|it| key(&it.name) == key(other.name)) {
                let (name, left) = (other.name, other.of - other.read);
                warn_once(&format!("{name} still has {left} to read; `--afresh` takes them back"));
            }
        }
        Ok(format!(
            "{}Send each marker their folder, in which they open {}. {SHARES_FILE} says who has what, and the rubric is {}.\n\
             Put the files that they save in their folders. Then: {}\n",
            text_table::render(&rows, ""),
            marker_page::FILE,
            Rubric::FILE,
            self.collect_command(global, &folders)
        ))
    }

    /// How many answers wait, and how many filled-in rows were kept.
    fn write(&self, marker: &str, folder: &Path) -> anyhow::Result<(usize, usize)> {
        let Inspect { markers, anonymous, sample, seed, .. } = self.options;
        let answers = self.results.students.iter().flat_map(|student| &student.exercises);
        let answers = answers.filter(|it| self.exercise.is_none_or(|name| name == it.name));
        let has_share = answers.flat_map(|it| &it.markers).any(|name| key(name) == key(marker));
        let worksheet = Worksheet {
            marker,
            exercise: self.exercise,
            anonymous: *anonymous,
            sample: sample.map(|size| (size as usize, seed.unwrap_or(self.course.seed))),
            is_share: has_share || !markers.is_empty(),
        };
        keep_apart(folder, &self.course.root.join("submissions"))?;
        let written = worksheet.write(folder, self.course, self.results, &self.archive)?;
        let exercises = written.pieces.iter().map(|piece| &piece.reading.exercise);
        exercises.filter_map(|name| self.rubric.warning(name)).for_each(|it| warn_once(&it));
        let page = marker_page::render(
            &self.course.title,
            &worksheet,
            &written,
            &self.rubric,
            &Cache::open(),
        )?;
        atomic::write(&folder.join(marker_page::FILE), page)?;
        Ok((written.to_read, written.kept))
    }

    fn folder_name(&self, marker: &str) -> String {
        let marker = key(marker);
        let name = [
            Some(if marker.is_empty() { "all" } else { &marker }),
            self.exercise,
            self.options.sample.map(|_| "sample"),
            self.options.anonymous.then_some("anonymous"),
        ];
        Vec::from_iter(name.into_iter().flatten()).join("-")
    }

    fn collect_command(&self, global: &Global, folders: &[PathBuf]) -> String {
        let elsewhere = global.course.as_ref().filter(|root| {
            !folders.iter().all(|folder| folder.starts_with(root))
                || Course::find().is_ok_and(|here| !is_same_file(&here, root))
        });
        let option = |(name, path): (&str, Option<&PathBuf>)| {
            Some(format!(" {name} {}", quoted_path(path?.display())))
        };
        let options = [("--course", elsewhere), ("--results", self.options.results.as_ref())];
        let options: String = options.into_iter().filter_map(option).collect();
        let folders = Vec::from_iter(folders.iter().map(|folder| quoted_path(nearby(folder))));
        format!("botmark inspect --collect {}{options}", folders.join(" "))
    }
}
