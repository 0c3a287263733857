//! Finding a course's publications, and noticing one that has been renamed or lost.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::{COURSE, FOLDER, read_manifest};
use crate::base::atomic;
use crate::base::input::InputError;
use crate::results::{self, Manifest};

/// Holds the number of the last publication, outside `published/`.
const LAST: &str = "reports/.publication";

pub fn numbered(course: &Path, number: u32) -> PathBuf {
    course.join(FOLDER).join(number.to_string())
}

/// The latest publication, or the one whose archived course this is.
pub fn current(course: &Path) -> Result<Option<PathBuf>, InputError> {
    if let Some(around) = around(course) {
        return Ok(Some(around));
    }
    let (latest, others) = list(course)?;
    for other in others.iter().filter(|folder| looks_published(folder)) {
        // A backup beside the real one is harmless.
        let number = read_manifest(other)?.number;
        if Some(number) > latest {
            return Err(misnamed(course, other, number));
        }
    }
    let Some(latest) = latest else { return Ok(None) };
    let folder = numbered(course, latest);
    match read_manifest(&folder)?.number {
        number if number == latest => Ok(Some(folder)),
        number => Err(misnamed(course, &folder, number)),
    }
}

/// A publication that holds what the one of that `number` froze.
pub fn freezing(course: &Path, number: u32) -> Result<PathBuf, InputError> {
    Ok(match current(course)? {
        Some(current) if read_manifest(&current)?.frozen_by == number => current,
        _ => numbered(course, number),
    })
}

/// The publication of which `course` is the copy, if it is one.
pub fn around(course: &Path) -> Option<PathBuf> {
    let real = course.canonicalize().ok().filter(|real| real.ends_with(COURSE))?;
    let is_numbered = |folder: &Path| {
        number_of(folder).is_some() && folder.parent().is_some_and(|above| above.ends_with(FOLDER))
    };
    let is_publication =
        |folder: &&Path| folder.join(Manifest::FILE).is_file() || is_numbered(folder);
    real.parent().filter(is_publication).map(Path::to_owned)
}

/// The highest number among the folders, whatever state they are in.
pub fn latest_number(course: &Path) -> Result<Option<u32>, InputError> {
    Ok(list(course)?.0)
}

/// Notes a publication where [`lost`] will look. Without reports there is no such place.
pub(super) fn remember(course: &Path, number: u32) {
    let path = course.join(LAST);
    if path.parent().is_some_and(Path::is_dir) && remembered(course) != Some(number) {
        atomic::write(&path, format!("{number}\n")).ok();
    }
}

fn remembered(course: &Path) -> Option<u32> {
    fs::read_to_string(course.join(LAST)).ok()?.trim().parse().ok()
}

/// What the reports of 0.1.0, which noted nothing, were marked against. It is near their top, and
/// the rest may run to hundreds of megabytes.
fn frozen_in_old_reports(course: &Path) -> Option<u32> {
    let file = fs::File::open(course.join(LAST).with_file_name(results::FILE)).ok()?;
    let lines = io::BufReader::new(file).lines().map_while(Result::ok);
    let mut top =
        lines.take_while(|line| !line.starts_with("  \"rules\"") && !line.contains("\"terms\""));
    top.find_map(|line| line.strip_prefix("  \"frozen_by\": ")?.trim_end_matches(',').parse().ok())
}

/// A warning, if there are signs of a publication later than the `current` one. It leaves a note of
/// the latest that is known, for the next time.
pub fn lost(course: &Path, current: Option<u32>) -> Option<String> {
    let effect = "so marks that it froze may have moved";
    let last = remembered(course).or_else(|| frozen_in_old_reports(course)).max(current);
    if let Some(last) = last.filter(|_| around(course).is_none()) {
        remember(course, last);
    }
    if let Some(last) = last.filter(|&last| Some(last) > current) {
        return Some(format!(
            "{FOLDER}/{last} is missing, {effect}; put it back and grade again or, if it was \
             withdrawn on purpose, delete {LAST}"
        ));
    }
    if current.is_some() {
        return None;
    }
    let walk = WalkDir::new(course).max_depth(3).sort_by_file_name().into_iter();
    let mut files = walk.filter_entry(|entry| entry.file_name() != "submissions").flatten();
    let manifest = files.find(|entry| entry.file_name() == Manifest::FILE)?;
    let folder = manifest.path().parent()?;
    Some(format!(
        "{} is not in {FOLDER}/, {effect}; move it to {FOLDER}/{} and grade again, or out of the course",
        folder.strip_prefix(course).ok()?.display(),
        read_manifest(folder).ok()?.number
    ))
}

/// The highest number in `published/`, and the entries that are not numbers.
fn list(course: &Path) -> Result<(Option<u32>, Vec<PathBuf>), InputError> {
    let published = course.join(FOLDER);
    // A link that leads nowhere, as to a drive that is not mounted, is an error below.
    if published.symlink_metadata().is_err() {
        return Ok((None, Vec::new()));
    }
    let entries = published.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.map_err(|error| InputError::unreadable(&published, &error))?;
    let mut paths = Vec::from_iter(entries.iter().map(fs::DirEntry::path));
    let latest = paths.iter().filter_map(|path| number_of(path)).max();
    paths.retain(|path| number_of(path).is_none());
    paths.sort();
    Ok((latest, paths))
}

fn number_of(folder: &Path) -> Option<u32> {
    let name = folder.file_name()?.to_str()?;
    name.parse().ok().filter(|number: &u32| number.to_string() == name)
}

fn looks_published(folder: &Path) -> bool {
    folder.join(Manifest::FILE).exists()
        || [results::FILE, COURSE].iter().all(|name| folder.join(name).exists())
}

fn misnamed(course: &Path, folder: &Path, number: u32) -> InputError {
    let place = numbered(course, number);
    let fix = match place.exists() {
        true => format!("move it out of {FOLDER}/, since {} is there already", place.display()),
        false => format!("rename it to {}", place.display()),
    };
    InputError::new(folder, None, format!("is publication {number} under another name"), fix)
}
