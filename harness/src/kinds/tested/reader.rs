//! Finding the files and the tests of a crate, from its root.

use std::collections::BTreeSet;
use std::path::Path;

use super::cfg::Cfg;
use super::marks::Marks;
use super::outline::{Outline, Outlying};
use super::piece::Piece;
use super::refusal::{OUTSIDE, Refusal};
use super::scope::{Scope, folder_of};
use super::suite::Suite;
use crate::base::Sources;
use crate::base::input::InputError;
use crate::base::paths::within;
use crate::language::rust::quality::with_syntax;

/// Deeper than this, a `#[path]` has surely led back to its own file.
const MODULE_DEPTH: usize = 32;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    /// What the paths of `files` start from.
    pub top: &'a Path,
    /// Every file that the crates may use.
    pub files: &'a Sources,
    pub solution: &'a Sources,
    pub cfg: Cfg<'a>,
    pub library: &'a str,
    /// The outside crates that tests may use.
    pub crates: &'a BTreeSet<String>,
    pub run_ignored: bool,
    /// Whether code that is there only to be compiled takes its module's tests down with it.
    pub has_assertions: bool,
}

impl Reader<'_> {
    /// A crate in a folder of tests.
    pub fn suite(&self, name: &str, root: &str, is_hidden: bool) -> Result<Suite, InputError> {
        let mut suite = Suite::new(name, root, is_hidden);
        let marks = Marks { is_hidden, ..Marks::default() };
        self.add(&mut suite, root, &Scope { marks, ..Scope::of_root(root) })?;
        let known = self.crates.iter().map(String::as_str).chain([self.library]);
        if let Some((name, file, line)) =
            suite.imports.outside(&Vec::from_iter(known), |name| self.may_export(name))
        {
            let cause = format!("`{name}` is an outside crate; the library is `{}`", self.library);
            return Err(self.refuse(file, Refusal { line: *line, cause, fix: OUTSIDE }));
        }
        self.finish(&mut suite);
        Ok(suite)
    }

    pub fn refuse(&self, file: &str, Refusal { line, cause, fix }: Refusal) -> InputError {
        InputError::new(self.top.join(file), Some(line), cause, fix)
    }

    /// Takes in `file` and its modules.
    pub fn add(&self, suite: &mut Suite, file: &str, scope: &Scope) -> Result<(), InputError> {
        let (text, origin) = (&self.files[file], suite.origins.get(file).cloned());
        let refuse = |refusal| self.refuse(origin.as_deref().unwrap_or(file), refusal);
        let mut outline = Outline { file, text, reader: self, suite, outlying: Vec::new() };
        let read = with_syntax(text, |parsed| {
            let parsed = parsed?;
            if self.cfg.keeps(&parsed.attrs) {
                outline.read(&parsed.items, 0, scope)
            } else {
                Ok(())
            }
        });
        read.unwrap_or_else(|deep| Err(deep.into())).map_err(refuse)?;
        let outlying = outline.outlying;
        suite.sources.insert(file.to_owned(), text.clone());
        for Outlying { scope, candidates, line } in outlying {
            let mut paths = candidates.iter().filter_map(within);
            let found = paths.find(|path| self.files.contains_key(path));
            let path = found.filter(|_| scope.module.len() < MODULE_DEPTH).ok_or_else(|| {
                let cause = format!("cannot load this module from {}", candidates.join(" or "));
                refuse(Refusal { line, cause, fix: "put its file there, among the tests" })
            })?;
            self.add(suite, &path, &scope.found_in(&path, &candidates))?;
        }
        Ok(())
    }

    /// Settles what needs the whole of `suite`.
    pub fn finish(&self, suite: &mut Suite) {
        let data: Sources =
            suite.sources.iter().flat_map(|(file, text)| self.included(file, text)).collect();
        suite.sources.extend(data);
        if !self.run_ignored {
            suite.ignored = suite.tests().filter(|(_, test)| test.is_ignored).count();
            suite.skip(|piece| piece.test.as_ref().is_some_and(|test| test.is_ignored));
        }
        // A macro of the suite's own makes tests if its text has any; one from a crate may.
        let makers = suite.pieces.iter().filter(|piece| piece.mentions.contains("#[test]"));
        let makers: BTreeSet<String> = makers.filter_map(|it| it.defines.clone()).collect();
        for generator in suite.pieces.iter_mut().filter_map(|piece| piece.generator.as_mut()) {
            generator.is_sure |= makers.contains(&generator.name);
        }
        let may_generate = |piece: &Piece| {
            piece.generator.as_ref().is_some_and(|generator| {
                generator.is_sure || !makers.is_empty() || !self.crates.is_empty()
            })
        };
        suite.is_unlisted = suite.pieces.iter().any(may_generate);
    }

    /// The files that `file` names in quotes, if it includes any: a macro may pass the name on.
    fn included(&self, file: &str, text: &str) -> Sources {
        let quoted = text.split('"').filter(|_| text.contains("include"));
        let paths = quoted.filter_map(|name| within(folder_of(file) + name));
        paths.filter_map(|path| Some((path.clone(), self.files.get(&path)?.clone()))).collect()
    }

    /// Going by the reference solution. A kit has none, and was checked when it was released.
    fn may_export(&self, name: &str) -> bool {
        let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
        self.solution.is_empty()
            || self.solution.values().any(|text| text.split(is_gap).any(|word| word == name))
    }
}
