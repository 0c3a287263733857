//! Which handed-in files could be the files that the course asks for.

use super::files::Entry;
use super::names::{self, file_name, folder};
use crate::base::input::key;

#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// The entry files' canonical paths, such as `code/bots/sequential/greedy_bot.rs`.
    pub files: Vec<String>,
}

/// The files that could be meant as one entry file.
pub(super) struct Candidates<'a> {
    /// More than one is a tie.
    pub best: Vec<&'a Entry>,
    pub passed_over: Vec<&'a Entry>,
}

impl Layout {
    pub(super) fn candidates<'a>(&self, wanted: &str, files: &'a [Entry]) -> Candidates<'a> {
        let is_anothers = |file: &Entry| {
            let others = self.files.iter().filter(|other| {
                other.len() > wanted.len() || root_of(&file.path, wanted).is_none()
            });
            others
                .filter(|other| *other != wanted)
                .any(|other| root_of(&file.path, other).is_some())
        };
        let is_document = names::is_document(wanted);
        let eligible =
            || files.iter().filter(|file| is_document || !names::in_documentation(&file.path));
        let matching = |test: &dyn Fn(&str) -> bool| -> Vec<&Entry> {
            eligible().filter(|file| test(file_name(&file.path)) && !is_anothers(file)).collect()
        };
        let mut alike = matching(&|name| is_alike(name, file_name(wanted)));
        if alike.is_empty() {
            let is_taken = |name: &str| self.files.iter().any(|f| is_alike(name, file_name(f)));
            alike = matching(&|name| is_decorated(name, file_name(wanted)) && !is_taken(name));
        }
        if alike.is_empty() && names::is_binary_document(wanted) {
            // Whatever it is called, a PDF is likelier to be the one asked for than none is.
            let is_taken = |name: &str| self.files.iter().any(|f| is_alike(name, file_name(f)));
            let is_same_type = |path: &str| names::extension(path) == names::extension(wanted);
            if self.files.iter().filter(|other| is_same_type(other)).eq([wanted]) {
                alike = matching(&|name| is_same_type(name) && !is_taken(name));
            }
        }
        if let ([], [only]) = (&alike[..], files) {
            // A lone `u1234567.rs` can only be the course's one Rust file.
            let same_kind = |path: &&String| names::extension(path) == names::extension(&only.path);
            if self.files.iter().filter(same_kind).eq([wanted]) {
                alike.push(only);
            }
        }
        // A file in its right place beats look-alikes elsewhere in the same tree, but not a twin
        // beside it.
        let placed = alike.iter().filter_map(|file| Some((root_of(&file.path, wanted)?, *file)));
        let Some((root, first)) = placed.min_by_key(|(root, _)| root.len()) else {
            return Candidates { best: alike, passed_over: Vec::new() };
        };
        let (best, passed_over) = alike.iter().partition(|file| {
            let in_same_tree = file.path.strip_prefix(root).is_some_and(|rest| !is_packed(rest));
            !in_same_tree || folder(&file.path).eq_ignore_ascii_case(folder(&first.path))
        });
        Candidates { best, passed_over }
    }

    /// Such as `report.docx`, where `report.pdf` is wanted.
    pub(super) fn in_another_format<'a>(
        &self,
        wanted: &str,
        files: &'a [Entry],
    ) -> Option<&'a Entry> {
        let stem = |path| names::stem(file_name(path));
        let is_taken = |path| self.files.iter().any(|it| is_alike(file_name(path), file_name(it)));
        files.iter().filter(|_| names::is_document(wanted)).find(|file| {
            names::is_document(&file.path)
                && is_alike(stem(&file.path), stem(wanted))
                && !is_taken(&file.path)
        })
    }

    /// Whether `path`, from the root of a submission, is in a folder that the course asks for.
    pub(super) fn covers(&self, path: &str) -> bool {
        let top = |path| str::split(path, '/').next();
        self.files.iter().any(|wanted| top(wanted) == top(path)) || names::in_documentation(path)
    }

    pub(super) fn is_found_in(&self, files: &[Entry]) -> bool {
        self.files.iter().any(|wanted| !self.candidates(wanted, files).best.is_empty())
    }
}

/// The folders above the canonical path, if `path` ends in it, however it is spelt.
pub(super) fn root_of<'a>(path: &'a str, wanted: &str) -> Option<&'a str> {
    let mut root = path;
    for part in wanted.rsplit('/') {
        let rest = root.strip_suffix('/').unwrap_or(root);
        root = is_alike(file_name(rest), part).then(|| folder(rest))?;
    }
    Some(root)
}

fn is_packed(path: &str) -> bool {
    folder(path).split('/').any(names::is_archive)
}

/// Equal but for letter case and separators, like `GreedyBot.rs` and `greedy_bot.rs`.
fn is_alike(name: &str, wanted: &str) -> bool {
    let letters =
        |text| str::bytes(text).filter(|b| !b"_- ".contains(b)).map(|b| b.to_ascii_lowercase());
    letters(name).eq(letters(wanted))
}

/// Like `greedy_bot (1).rs`, `u1234567_greedy_bot.rs` or Notepad's `greedy_bot.rs.txt`.
fn is_decorated(name: &str, wanted: &str) -> bool {
    let name = name.strip_suffix(".txt").unwrap_or(name);
    if names::extension(name) != names::extension(wanted) {
        return false;
    }
    let words = names::without_copy_number(names::stem(name)).split(['_', '-', ' ', '.']);
    let is_id = |word: &str| word.bytes().filter(u8::is_ascii_digit).count() >= 3;
    let stem: String = words.filter(|word| !is_id(word)).collect();
    key(&stem) == key(names::stem(wanted))
}
