//! The course's folders of tests, read as Cargo reads `tests/`: one crate for each root file.

use std::path::Path;

use super::Settings;
use super::cfg::Cfg;
use super::imports::Imports;
use super::outline::{Outline, Outlying, Piece, Scope, Test};
use super::refusal::{OUTSIDE, Refusal};
use crate::base::Sources;
use crate::base::input::{InputError, read_sources};
use crate::base::paths::within;
use crate::language::rust::quality::with_syntax;

/// Deeper than this, a `#[path]` has surely led back to its own file.
const MODULE_DEPTH: usize = 32;

/// One crate of tests.
pub struct Suite {
    pub name: String,
    pub root: String,
    pub is_hidden: bool,
    /// Only the files that it uses, by their paths in the course.
    pub sources: Sources,
    pub pieces: Vec<Piece>,
    /// How many tests were left out for their `#[ignore]`.
    pub ignored: usize,
    imports: Imports,
}

/// The text of the files below `folder`, less those below `but`.
pub fn read_folder(course: &Path, folder: &str, but: Option<&str>) -> Result<Sources, InputError> {
    let (top, but) = (course.join(folder), but.map(|but| course.join(but)));
    let sources = if top.is_dir() { read_sources(&top, but.as_deref())? } else { Sources::new() };
    Ok(sources.into_iter().map(|(path, text)| (format!("{folder}/{path}"), text)).collect())
}

/// The name of the crate that `path` is the root of, if it is `name.rs` or `name/main.rs`.
pub fn crate_at<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let inside = path.strip_prefix(folder)?.strip_prefix('/')?;
    inside
        .strip_suffix("/main.rs")
        .or(inside.strip_suffix(".rs"))
        .filter(|name| !name.contains('/'))
}

/// Finds the files and the tests of crates.
pub struct Reader<'a> {
    pub course: &'a Path,
    pub settings: &'a Settings,
    /// Every file that the crates may use.
    pub files: &'a Sources,
    pub is_hidden: bool,
}

impl Reader<'_> {
    pub fn suite(&self, name: &str, root: &str) -> Result<Suite, InputError> {
        let mut suite = Suite {
            name: name.to_owned(),
            root: root.to_owned(),
            is_hidden: self.is_hidden,
            sources: Sources::new(),
            pieces: Vec::new(),
            ignored: 0,
            imports: Imports::default(),
        };
        let folder = folder_of(root);
        let scope = Scope { module: Vec::new(), base: folder.clone(), folder, weight: 1.0 };
        self.add(&mut suite, root, &scope)?;
        if let Some((name, file, line)) =
            suite.imports.outside(&self.settings.library, |name| self.may_export(name))
        {
            let cause =
                format!("`{name}` is an outside crate; the library is `{}`", self.settings.library);
            return Err(InputError::new(self.course.join(file), Some(*line), cause, OUTSIDE));
        }
        let data: Sources =
            suite.sources.iter().flat_map(|(file, text)| self.included(file, text)).collect();
        suite.sources.extend(data);
        if !self.settings.run_ignored {
            suite.ignored = suite.tests().filter(|(_, test)| test.is_ignored).count();
            suite.pieces.retain(|piece| piece.test.as_ref().is_none_or(|test| !test.is_ignored));
        }
        Ok(suite)
    }

    /// The files that `file` names in quotes, if it includes any: a macro may pass the name on.
    fn included(&self, file: &str, text: &str) -> Sources {
        let quoted = text.split('"').filter(|_| text.contains("include"));
        let paths = quoted.filter_map(|name| within(folder_of(file) + name));
        paths.filter_map(|path| Some((path.clone(), self.files.get(&path)?.clone()))).collect()
    }

    /// Going by the reference solution. A kit has none, and was checked when it was released.
    fn may_export(&self, name: &str) -> bool {
        let solution = read_folder(self.course, "solution", None).unwrap_or_default();
        let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
        solution.is_empty()
            || solution.values().any(|text| text.split(is_gap).any(|word| word == name))
    }

    fn add(&self, suite: &mut Suite, file: &str, scope: &Scope) -> Result<(), InputError> {
        let refuse = |Refusal { line, cause, fix }| {
            InputError::new(self.course.join(file), Some(line), cause, fix)
        };
        let text = &self.files[file];
        let (pieces, outlying) =
            self.outline(file, text, scope, &mut suite.imports).map_err(refuse)?;
        suite.sources.insert(file.to_owned(), text.clone());
        suite.pieces.extend(pieces);
        for Outlying { mut scope, candidates, line } in outlying {
            let mut paths = candidates.iter().filter_map(within);
            let found = paths.find(|path| self.files.contains_key(path));
            let path = found.filter(|_| scope.module.len() < MODULE_DEPTH).ok_or_else(|| {
                let cause = format!("cannot load this module from {}", candidates.join(" or "));
                refuse(Refusal { line, cause, fix: "put its file there, among the tests" })
            })?;
            scope.base = folder_of(&path);
            // A file named by `#[path]` keeps its own modules beside it, as a `mod.rs` does.
            if candidates.len() == 1 {
                scope.folder = folder_of(&path);
            }
            self.add(suite, &path, &scope)?;
        }
        Ok(())
    }

    fn outline(
        &self,
        file: &str,
        text: &str,
        scope: &Scope,
        imports: &mut Imports,
    ) -> Result<(Vec<Piece>, Vec<Outlying>), Refusal> {
        let (cfg, library) = (Cfg { features: &self.settings.features }, &self.settings.library);
        let read = with_syntax(text, |parsed| {
            let parsed = parsed.map_err(|error| Refusal {
                line: error.span().start().line,
                cause: format!("is not valid Rust: {error}"),
                fix: "mend it until `cargo test` compiles it",
            })?;
            let mut outline = Outline {
                file,
                text,
                cfg,
                library,
                imports,
                pieces: Vec::new(),
                outlying: Vec::new(),
            };
            if cfg.keeps(&parsed.attrs) {
                outline.read(&parsed.items, 0, scope)?;
            }
            Ok((outline.pieces, outline.outlying))
        });
        read.map_err(|deep| Refusal { line: deep.line, cause: deep.message, fix: "simplify it" })?
    }
}

impl Suite {
    /// Each test, with its number among the pieces.
    pub fn tests(&self) -> impl Iterator<Item = (usize, &Test)> {
        let numbered = self.pieces.iter().enumerate();
        numbered.filter_map(|(number, piece)| Some((number, piece.test.as_ref()?)))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.pieces.iter().any(|piece| piece.mentions.contains(word))
    }

    /// As `cargo test` names it, after the name of its file.
    pub fn test_name(&self, number: usize) -> String {
        let piece = &self.pieces[number];
        let path = [&self.name].into_iter().chain(&piece.module).chain(&piece.defines);
        path.map(String::as_str).collect::<Vec<_>>().join("::")
    }
}

fn folder_of(path: &str) -> String {
    path[..path.rfind('/').map_or(0, |slash| slash + 1)].to_owned()
}
