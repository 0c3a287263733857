//! An exercise, read from the instructor's own files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::blueprint::{Blueprint, FORMAT};
use super::cfg::Cfg;
use super::folders::Folders;
use super::reader::Reader;
use super::scope::folder_of;
use super::source::modules::Tree;
use super::source::text::{as_written, without_test_modules};
use super::source::{docs, units};
use super::suite::Suite;
use super::{Settings, data, marks};
use crate::base::Sources;
use crate::base::digest::Digest;
use crate::base::input::{InputError, Switch, read_sources};
use crate::exercise::Setup;
use crate::language::lexer::lex;
use crate::language::rust::cargo::{CargoFile, Manifest};
use crate::language::rust::quality::same_tokens;
use crate::language::rust::references::uses_crate;

/// What a course knows of an exercise, beyond its blueprint. A kit knows none of it.
#[derive(Default)]
pub struct Survey {
    /// The reference solution's crate.
    pub solution: Sources,
    /// The files that are the same in the starter and the solution.
    pub shared: Sources,
    /// By their paths in the course: the files that students get, those that they must not, and
    /// those that a run reads.
    pub released: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// A file that students get, and that holds a hidden test.
    pub leak: Option<String>,
}

pub fn read(setup: &Setup, settings: &mut Settings) -> Result<(Blueprint, Survey), InputError> {
    let top = setup.root.join("solution");
    let home = CargoFile::home_of(&top, setup.file).unwrap_or_default();
    let solution = crate_in(&top, &home)?;
    let folders = Folders::read(setup, settings, &home)?;
    let manifest = manifest(setup, settings, &folders, &solution)?;
    settings.adopt(setup, manifest.as_ref())?;
    let settings = &*settings;

    let dependencies = manifest.as_ref().map(|manifest| &manifest.dependencies);
    let has_wasi = settings.wasi.is_on(|| {
        dependencies.is_some_and(|it| !it.lock.is_empty())
            || !(settings.data.is_empty() && settings.hidden_data.is_empty())
    });
    let mut blueprint = Blueprint { format: FORMAT, home, has_wasi, ..Blueprint::default() };
    let cfg = Cfg::new(settings, manifest.as_ref(), has_wasi);
    let tree = Tree::of(&solution, setup.file, cfg);
    let reader = Reader {
        top: &top,
        files: &solution,
        solution: &solution,
        cfg,
        library: &settings.library,
        crates: &dependencies.map(|it| it.names(true)).unwrap_or_default(),
        run_ignored: settings.run_ignored,
        has_assertions: manifest.is_some(),
    };
    let mut extra = if folders.is_in_solution { solution.clone() } else { Sources::new() };
    let own_code = tree.files();
    extra.retain(|path, _| !own_code.contains(path) && !folders.hidden.contains_key(path));
    let mut suites = folders.suites(&reader, &blueprint.home, manifest.as_ref(), &extra)?;
    let mut survey = Survey::of_folders(&folders, &suites, setup.root);
    if settings.source_tests.is_on(|| !folders.has_tests() || folders.is_in_solution) {
        let reader = Reader { has_assertions: true, ..reader };
        suites.extend(source_suites(&reader, &tree, setup.file, manifest.as_ref())?);
    } else if settings.source_tests == Switch::IfNeeded
        && own_code.iter().any(|path| solution[*path].contains("#[test]"))
    {
        let warning =
            "the tests in the solution's src/ are not run; set `source_tests = true` to mark them";
        survey.warnings.push(warning.to_owned());
    }
    suites.sort_by_key(|suite| suite.is_hidden);
    require_tests(setup, settings, &reader, &suites)?;

    if has_wasi {
        let library = own_code.iter().map(|path| &solution[*path]);
        (blueprint.data, blueprint.hidden_data) =
            data::gather(setup, settings, &top.join(&blueprint.home), &folders, &suites, library)?;
    }
    let starter = crate_in(&setup.root.join("starter"), &blueprint.home)?;
    blueprint.given = given(setup, settings, &blueprint.home, [&starter, &solution])?;
    let is_needed = settings.fuel_multiple > 0 || suites.iter().any(|suite| suite.is_unlisted);
    blueprint.reference = (is_needed && solution.contains_key(setup.file)).then(|| {
        let lexemes = own_code.iter().flat_map(|path| lex(&solution[*path]));
        Digest::new("reference").and_all(lexemes.map(|lexeme| lexeme.text)).hex()
    });
    survey.leak = leak(&suites, starter.iter().chain(&blueprint.given));
    if let Some(manifest) = &manifest {
        survey.warnings.extend(unmarked(manifest, &blueprint.home, &solution, &tree));
    } else if settings.manifest == Switch::IfNeeded
        && solution.contains_key(&format!("{}Cargo.toml", blueprint.home))
    {
        let warning = "the solution's Cargo.toml is not read; set `manifest = true` to take the edition, features and dependencies from it";
        survey.warnings.push(warning.to_owned());
    }
    survey.shared = starter;
    survey.shared.retain(|path, text| {
        solution.get(path).is_some_and(|it| it == text || same_tokens(it, text))
    });
    survey.solution = solution;
    Ok((Blueprint { manifest, suites, ..blueprint }, survey))
}

/// The text of the files in the folder `home` of `top`, by their paths from `top`.
fn crate_in(top: &Path, home: &str) -> Result<Sources, InputError> {
    let folder = top.join(home);
    let files = if folder.is_dir() { read_sources(&folder, None)? } else { Sources::new() };
    Ok(files.into_iter().map(|(path, text)| (format!("{home}{path}"), text)).collect())
}

fn manifest(
    setup: &Setup,
    settings: &Settings,
    folders: &Folders,
    solution: &Sources,
) -> Result<Option<Manifest>, InputError> {
    let found = CargoFile::around(&setup.root.join("solution"), setup.file, setup.root);
    let is_needed = || match &found {
        Ok(Some(file)) if !folders.is_in_solution => {
            needs(file, setup, settings, folders, solution)
        }
        _ => folders.is_in_solution,
    };
    if !settings.manifest.is_on(is_needed) {
        return Ok(None);
    }
    found?.map(|file| Manifest::read(&file, setup.root, &settings.features)).transpose()
}

/// Whether a course with its own folder of tests would fail without the crates that `file` names.
fn needs(
    file: &CargoFile,
    setup: &Setup,
    settings: &Settings,
    folders: &Folders,
    solution: &Sources,
) -> bool {
    let cfg = Cfg::new(settings, None, false);
    let reader = Reader {
        top: setup.root,
        files: solution,
        solution,
        cfg,
        library: &settings.library,
        crates: &BTreeSet::new(),
        run_ignored: settings.run_ignored,
        has_assertions: false,
    };
    let Ok(suites) = folders.suites(&reader, "", None, &Sources::new()) else { return true };
    let mut names = file.crate_names(true);
    if !suites.iter().any(|suite| {
        suite.sources.values().any(|text| uses_crate(text, std::slice::from_ref(&settings.library)))
    }) {
        names.extend(file.library_name());
    }
    let in_tests = suites.iter().any(|suite| {
        let mut texts =
            suite.pieces.iter().filter_map(|it| suite.sources[&it.file].get(it.bytes.clone()));
        texts.any(|text| uses_crate(text, &names))
    });
    let (tree, own) = (Tree::of(solution, setup.file, cfg), file.crate_names(false));
    in_tests
        || tree.files().into_iter().any(|it| uses_crate(&without_test_modules(&solution[it]), &own))
}

fn source_suites(
    reader: &Reader,
    tree: &Tree,
    root: &str,
    manifest: Option<&Manifest>,
) -> Result<Vec<Suite>, InputError> {
    if let Some((file, refusal)) = tree.refusal.clone() {
        return Err(reader.refuse(&file, refusal));
    }
    let mut suites = Vec::new();
    if manifest.is_none_or(|manifest| manifest.has_unit_tests) {
        suites.extend(units::suites(reader, tree, root)?);
    }
    // Cargo runs no example in a program.
    if manifest.is_none_or(|manifest| manifest.has_doc_tests) && !root.ends_with("main.rs") {
        suites.extend(docs::suites(reader, tree)?);
    }
    Ok(suites)
}

fn require_tests(
    setup: &Setup,
    settings: &Settings,
    reader: &Reader,
    suites: &[Suite],
) -> Result<(), InputError> {
    for suite in
        suites.iter().filter(|suite| suite.is_unlisted && !reader.solution.contains_key(setup.file))
    {
        if let Some((piece, generator)) =
            suite.pieces.iter().find_map(|it| Some((it, it.generator.as_ref()?)))
        {
            let cause = "this macro generates tests, which are found by compiling the solution";
            let fix = format!("add solution/{}", setup.file);
            return Err(InputError::new(
                setup.root.join(&piece.file),
                Some(generator.line),
                cause,
                fix,
            ));
        }
    }
    let counts = |suite: &Suite| {
        let pieces = suite.pieces.iter().filter(|piece| piece.test.is_some() || suite.is_unlisted);
        pieces.filter_map(|piece| piece.marks()).any(|marks| marks.weight > 0.0)
    };
    // Without a released one, the kit would have nothing to test with.
    let lacks = match suites.iter().any(|suite| !suite.is_hidden && suite.may_have_tests()) {
        false => "released test",
        true if !suites.iter().any(counts) => "test that counts",
        true => return Ok(()),
    };
    let fix = format!(
        "put `#[test]` functions in the solution's src/ or in `.rs` files in {}/, or set \
         `run_ignored = true`",
        settings.tests
    );
    Err(setup.error("tests", format!("exercise `{}` has no {lacks}", setup.name), fix))
}

/// Each file that `given` names, from the first of `copies` to have it.
fn given(
    setup: &Setup,
    settings: &Settings,
    home: &str,
    copies: [&Sources; 2],
) -> Result<Sources, InputError> {
    let mut files = Sources::new();
    for name in &settings.given {
        let is_named = |path: &String| {
            [name.clone(), format!("{home}{name}")].iter().any(|it| Path::new(path).starts_with(it))
        };
        let copy = copies.iter().find(|copy| copy.keys().any(is_named)).ok_or_else(|| {
            let fix = "name a file or folder of the starter, like `given = [\"src/checker.rs\"]`";
            setup.error("given", format!("the starter has no `{name}`"), fix)
        })?;
        files.extend(
            copy.iter().filter(|(path, _)| is_named(path)).map(|(a, b)| (a.clone(), b.clone())),
        );
    }
    if files.contains_key(setup.file)
        && copies[1].keys().all(|it| !it.ends_with(".rs") || files.contains_key(it))
    {
        return Err(setup.error(
            "given",
            "every file is given",
            "leave out those that students write",
        ));
    }
    Ok(files)
}

/// The first of `public` with a hidden test from the solution's `src/`, or with the mark of one.
fn leak<'a>(
    suites: &[Suite],
    mut public: impl Iterator<Item = (&'a String, &'a String)>,
) -> Option<String> {
    let essence = |text: &str| String::from_iter(as_written(text).split_whitespace());
    let mut secrets = Vec::new();
    for suite in suites.iter().filter(|suite| suite.is_hidden) {
        let tests = suite.pieces.iter().filter(|piece| piece.is_trial() && !suite.is_in_folder());
        secrets.extend(
            tests.filter_map(|it| suite.sources[&it.file].get(it.bytes.clone())).map(essence),
        );
    }
    let holds_one = |(path, text): &(&String, &String)| {
        let whole = essence(text);
        path.ends_with(".rs") && (marks::hides(text) || secrets.iter().any(|it| whole.contains(it)))
    };
    public.find(|file| !secrets.is_empty() && holds_one(file)).map(|(path, _)| path.clone())
}

/// What `cargo test` would run, and botmark does not.
fn unmarked(manifest: &Manifest, home: &str, solution: &Sources, tree: &Tree) -> Vec<String> {
    let mut warnings = Vec::new();
    if solution.contains_key(&format!("{home}build.rs")) {
        warnings.push(format!(
            "solution/{home}build.rs is not run; move what it makes into src/ or a path crate"
        ));
    }
    let is_program = |path: &str| {
        path == format!("{home}src/main.rs") || folder_of(path) == format!("{home}src/bin/")
    };
    for (path, text) in solution.iter().filter(|(path, _)| !tree.files().contains(path)) {
        if is_program(path) && text.contains("#[test]") {
            warnings.push(format!("the tests in solution/{path} are not run; only those of the exercise's `file` and its modules are"));
        }
    }
    let skipped = manifest.listed_tests.iter().filter(|test| !test.is_run);
    warnings.extend(skipped.map(|test| {
        format!(
            "the `[[test]]` {} is not run: it is turned off, lacks a feature, or has no harness",
            test.name
        )
    }));
    warnings
}

impl Survey {
    fn of_folders(folders: &Folders, suites: &[Suite], course: &Path) -> Self {
        let top = folders.top.strip_prefix(course).unwrap_or(Path::new(""));
        let hidden = folders.secrets().map(|path| top.join(path)).collect();
        if folders.is_in_solution {
            return Self { hidden, ..Self::default() };
        }
        let open = suites.iter().filter(|suite| !suite.is_hidden).flat_map(|it| it.sources.keys());
        let released = BTreeSet::from_iter(open).into_iter().map(PathBuf::from).collect();
        // By text, since a hidden suite knows a released helper by another path.
        let texts = BTreeSet::from_iter(suites.iter().flat_map(|suite| suite.sources.values()));
        let used =
            folders.released.iter().chain(&folders.hidden).filter(|(_, it)| texts.contains(it));
        Self {
            released,
            hidden,
            inputs: used.map(|(path, _)| path.into()).collect(),
            ..Self::default()
        }
    }
}
