//! Publications made by 0.1.0, which hold no resolved course and no checksums. They are never
//! rewritten: what they lack is worked out each time that one is opened.

use std::io::BufReader;
use std::path::Path;

use flate2::read::GzDecoder;

use super::{COURSE, RESTORE, field, locate};
use crate::base::arithmetic::format_mark;
use crate::base::input::{CourseFiles, InputError, Sheet};
use crate::course::{self, Course};
use crate::marking::mark_class;
use crate::results::{
    self, BuiltIns, Checksums, Manifest, ResolvedCourse, Results, SourceStore, Student,
};

/// The defaults, starter and SDK of 0.1.0, as gzipped JSON. It never changes.
const BUILT_INS: &[u8] = include_bytes!("built-ins-0.1.0.json.gz");

/// The only names under which 0.1.0 read a file at the top of a course, in any letter case.
const READ: [&str; 6] = [
    course::FILE,
    "criteria.md",
    "roster.csv",
    "extensions.csv",
    "overrides.csv",
    "inspection.csv",
];

/// Those of 0.1.0, with what it passed over in the `publication`, if there is one.
pub fn built_ins(publication: Option<&Path>) -> BuiltIns {
    let json = BufReader::new(GzDecoder::new(BUILT_INS));
    let is_read = |path: &str| READ.iter().any(|name| name.eq_ignore_ascii_case(path));
    let unread = publication.map(|folder| CourseFiles::unread(&folder.join(COURSE), is_read));
    let built_ins = serde_json::from_reader(json).expect("the release's JSON");
    BuiltIns { passed_over: unread.unwrap_or_default(), ..built_ins }
}

/// The course as it was published: whichever of the archive and the `live` course, read as 0.1.0
/// read them, has the recorded hashes.
pub fn resolve(
    publication: &Path,
    live: &Path,
    results: &Results,
    warnings: &mut Vec<String>,
) -> Result<ResolvedCourse, InputError> {
    let load = |root: &Path| Course::load_with(root, None, Some(built_ins(Some(publication))));
    let is_as_published = |copy: &Course| {
        let hashes = copy.input_hashes();
        let mut recorded = results.provenance.inputs.iter();
        recorded.all(|(name, hash)| name == course::FILE || hashes.get(name) == Some(hash))
    };
    let archived = load(&publication.join(COURSE));
    if let Some(archived) = archived.as_ref().ok().filter(|copy| is_as_published(copy)) {
        return Ok(archived.resolved());
    }
    warnings.push(format!(
        "the publication's {COURSE}/ is not the course that was marked; restore it from your \
         backup, or late work and appeals may be marked on other terms"
    ));
    let unusable = |error: InputError| InputError { fix: RESTORE.to_owned(), ..error };
    let course = load(live).ok().filter(is_as_published).map_or(archived, Ok);
    Ok(course.map_err(unusable)?.resolved())
}

/// With no checksums, its parts are checked against each other.
pub fn verify(
    publication: &Path,
    manifest: &Manifest,
    results: &Results,
    warnings: &mut Vec<String>,
) -> Result<(), InputError> {
    let edited = |file: &str, how: &str| {
        let cause = format!("has been changed since publication: {how}");
        Err(InputError::new(publication.join(file), None, cause, RESTORE))
    };
    if publication.join(Checksums::FILE).exists() {
        return edited(Manifest::FILE, "its format is not that of the files beside it");
    }
    if results.frozen_by.unwrap_or(manifest.number) != manifest.frozen_by {
        return edited(Manifest::FILE, "it disagrees with the results on what froze them");
    }
    if !follows_from_its_scores(results) || !has_frozen_benchmarks(publication, results) {
        return edited(results::FILE, "its marks and benchmarks do not follow from its scores");
    }
    for exercise in &results.exercises {
        let seats = manifest.fields.get(&exercise.name).map_or(&[][..], Vec::as_slice);
        let played =
            (!seats.is_empty()).then(|| field::field_hash(seats.iter().map(|it| &it.code_hash)));
        let is_as_seated = results.frozen_by.is_some()
            || seats
                .iter()
                .all(|seat| *seat == field::seat(&seat.code_hash, &exercise.name, results));
        if played != exercise.field || !is_as_seated {
            return edited(Manifest::FILE, "its field is not the one that played");
        }
    }

    let store = SourceStore::in_reports(publication);
    let mut answers = results.students.iter().flat_map(|student| &student.exercises);
    let has_sources = answers.all(|answer| store.load(answer).is_ok());
    let has_submissions = results.students.iter().all(|student| {
        let origin = &student.record.origin;
        // Work inside an archive or a mailbox is named by more than a path.
        let top = origin.split('/').next().filter(|top| !top.contains([',', '#', ':', ' ']));
        publication.join(COURSE).join("submissions").join(top.unwrap_or_default()).exists()
    });
    for (is_whole, part) in [
        (has_totals(&publication.join(results::MARKS), results), results::MARKS),
        (has_sources, "sources/"),
        (has_submissions, "course/submissions/"),
    ] {
        warnings.extend((!is_whole).then(|| {
            format!(
                "the publication's {part} does not match its results; restore it from your backup"
            )
        }));
    }
    Ok(())
}

fn follows_from_its_scores(results: &Results) -> bool {
    let mut again = results.clone();
    mark_class(&mut again);
    let is_same = |(was, is): (&Student, &Student)| {
        let marks = was.exercises.iter().zip(&is.exercises);
        was.total == is.total && marks.into_iter().all(|(was, is)| was.marks == is.marks)
    };
    has_benchmarks_of(results, &again) && results.students.iter().zip(&again.students).all(is_same)
}

/// True too if the publication that set them is no longer there to ask.
fn has_frozen_benchmarks(publication: &Path, results: &Results) -> bool {
    let first = results.frozen_by.zip(publication.ancestors().nth(2));
    let first = first.map(|(number, course)| locate::numbered(course, number).join(results::FILE));
    first
        .and_then(|path| Results::read(&path).ok())
        .is_none_or(|it| has_benchmarks_of(results, &it))
}

fn has_benchmarks_of(results: &Results, other: &Results) -> bool {
    results.exercises.iter().zip(&other.exercises).all(|(a, b)| a.benchmarks == b.benchmarks)
}

fn has_totals(marks: &Path, results: &Results) -> bool {
    let Ok(sheet) = Sheet::read(marks, &["student_id", "total"]) else { return false };
    let totals = results.students.iter().map(|student| student.total.as_ref());
    let totals = totals.map(|total| total.map(|total| format_mark(total.mark)).unwrap_or_default());
    sheet.rows().map(|row| row.get("total")).eq(totals)
}
