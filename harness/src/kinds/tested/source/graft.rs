//! A student's crate, with the solution's unit tests where its own were.
//!
//! The tests stay in files of their own, in a folder named by a hash of both. No `include_str!`
//! can name it, since writing the name would change it.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::modules::{Entry, Gate, Sort, Tree};
use super::text::{STD, blanked, blind_to_tests, edited, without_test_modules};
use crate::base::Sources;
use crate::base::digest::Digest;
use crate::kinds::tested::cfg::Cfg;
use crate::kinds::tested::suite::Suite;

/// One file of the solution's test code.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Graft {
    pub file: String,
    /// The module that includes it.
    pub module: Vec<String>,
    /// Whether it goes before the module's items, and not after them.
    pub is_early: bool,
    /// The modules that it declares.
    pub modules: Vec<String>,
    /// The `#[cfg(not(test))]` items that it stands in for.
    pub displaced: Vec<String>,
}

/// What the tests of a suite are compiled with. The default is for a crate of their own.
#[derive(Default)]
pub struct Stock {
    pub sources: Sources,
    /// Empty, or a word that the student's code does not hold.
    pub secret: String,
    /// The modules that have tests, and that the student's crate lacks.
    pub missing: Vec<Vec<String>>,
}

/// The student's `work` without its own tests, however they were edited.
pub fn without_tests(work: &Sources, root: &str, grafts: &[&Graft], cfg: Cfg) -> Sources {
    let mut work = each_rust_file(work, without_test_modules);
    let mut gone: BTreeMap<String, Vec<Range<usize>>> = BTreeMap::new();
    for module in Tree::of(&work, root, cfg).modules {
        let here = grafts.iter().filter(|graft| graft.module == module.scope.module);
        let taken = Vec::from_iter(here.flat_map(|graft| &graft.modules));
        let is_test = |entry: &&Entry| match entry.sort {
            Sort::MacroRules => false,
            Sort::Module { .. } if entry.name.contains("test") && taken.contains(&&entry.name) => {
                true
            }
            _ => entry.gate == Gate::ForTests,
        };
        let ranges = module.entries.iter().filter(is_test).map(|entry| entry.bytes.clone());
        gone.entry(module.file.clone()).or_default().extend(ranges);
    }
    for (file, ranges) in gone {
        work.entry(file).and_modify(|text| *text = blanked(text, ranges));
    }
    work
}

impl Stock {
    /// `work` is from [`without_tests`].
    pub fn new(work: &Sources, suite: &Suite, cfg: Cfg, allow_unsafe: bool) -> Self {
        let secret = Digest::new("graft").and_files(work).and_files(&suite.sources).hex();
        let mut stock = Self { secret: format!("t{}", &secret[..31]), ..Self::default() };
        let tree = Tree::of(work, &suite.root, cfg);
        let mut edits: BTreeMap<&str, Vec<(Range<usize>, String)>> = BTreeMap::new();
        for graft in &suite.grafts {
            let Some(module) = tree.modules.iter().find(|it| it.scope.module == graft.module)
            else {
                stock.missing.push(graft.module.clone());
                continue;
            };
            let path = "../".repeat(module.file.matches('/').count()) + &stock.place(&graft.file);
            let (at, gap) = match graft.is_early {
                true => (module.inside.start, ""),
                // The file may end in a comment.
                false if module.inside.end == work[&module.file].len() => (module.inside.end, "\n"),
                false => (module.inside.end, ""),
            };
            let edits = edits.entry(&module.file).or_default();
            edits.push((at..at, format!("{gap}{STD}include!({path:?});")));
            let displaced = module.entries.iter().filter(|entry| {
                entry.gate == Gate::NotForTests && graft.displaced.contains(&entry.name)
            });
            edits.extend(displaced.map(|entry| {
                (
                    entry.bytes.clone(),
                    "\n".repeat(work[&module.file][entry.bytes.clone()].matches('\n').count()),
                )
            }));
        }
        let mut sources = work.clone();
        for (file, edits) in edits {
            sources.insert(file.to_owned(), edited(&work[file], edits));
        }
        stock.sources = each_rust_file(&sources, |text| blind_to_tests(text, allow_unsafe));
        // A test may read the student's source.
        if suite.mentions("include_str") {
            let beside =
                Vec::from_iter(work.iter().map(|(it, text)| (stock.place(it), text.clone())));
            stock.sources.extend(beside);
        }
        stock
    }

    /// Where one of the suite's files is staged.
    pub fn place(&self, file: &str) -> String {
        if self.secret.is_empty() { file.to_owned() } else { format!("{}/{file}", self.secret) }
    }
}

fn each_rust_file(files: &Sources, change: impl Fn(&str) -> String) -> Sources {
    let changed = |(path, text): (&String, &String)| {
        (path.clone(), if path.ends_with(".rs") { change(text) } else { text.clone() })
    };
    files.iter().map(changed).collect()
}
