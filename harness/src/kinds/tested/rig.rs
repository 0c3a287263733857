//! A suite as one wasm module, built against a student's library.
//!
//! Whatever does not compile is left out, with all that depends on it, and the rest is tried again.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::Settings;
use super::outline::Piece;
use super::suite::Suite;
use crate::base::Sources;
use crate::exercise::Runner;
use crate::language::rust::build::{Crates, Product, Recipe, Target};
use crate::results::{CompileError, Site};

/// A library's macros could otherwise make every round reveal just one more error.
const MOST_ROUNDS: usize = 100;

pub struct Rig {
    /// Runs the test whose number it is sent. `None` if no test compiles.
    pub module: Option<Vec<u8>>,
    /// The compiler's words on each piece that was left out, by number.
    pub broken: BTreeMap<usize, String>,
}

pub fn build(
    runner: &Runner,
    settings: &Settings,
    suite: &Suite,
    library: &[u8],
) -> anyhow::Result<Rig> {
    let mut broken: BTreeMap<usize, String> = BTreeMap::new();
    let flags = settings.test_flags();
    for round in 1.. {
        let tests = suite.tests().map(|(number, _)| number);
        let live: Vec<usize> = tests.filter(|number| !broken.contains_key(number)).collect();
        if live.is_empty() {
            break;
        }
        let recipe = Recipe {
            sources: &rewrite(suite, &broken, &live),
            root: &suite.root,
            crate_name: "botmark_tests",
            edition: &settings.edition,
            product: Product::Module,
            appended: dispatcher(&live),
            needs: "a file of tests must not turn off `std`".to_owned(),
            libraries: &[(&settings.library, library)],
            flags: &flags,
            target: Target::Bare,
            crates: Crates::Course,
            variables: &[],
        };
        let error = match runner.compiler.build(&recipe)?.code {
            Ok(module) => return Ok(Rig { module: Some(module), broken }),
            Err(error) => error,
        };
        if !leave_out(suite, &live, &error, &mut broken) || round == MOST_ROUNDS {
            for number in live {
                broken.entry(number).or_insert_with(|| error.text.clone());
            }
        }
    }
    Ok(Rig { module: None, broken })
}

/// Placed straight after a test. An `impl` reaches the crate's root from any module, however
/// private, so no visibility and no line number has to change.
fn registration(number: usize, piece: &Piece) -> String {
    let function = piece.test.as_ref().map_or("", |test| &test.function);
    format!(
        " impl crate::__Tests {{ pub fn test_{number}() {{ \
         crate::__sdk::ending::Ending::insist({function}()) }} }}"
    )
}

fn dispatcher(live: &[usize]) -> String {
    let arms: String = live.iter().map(|n| format!("{n} => __Tests::test_{n}(), ")).collect();
    format!(
        "extern crate botmark_sdk as __sdk; struct __Tests;\n\
         fn __serve(request: &[u8]) -> ::std::vec::Vec<u8> {{\n\
         match <u32 as __sdk::Message>::from_bytes(request).unwrap() {{ \
         {arms}_ => ::std::process::abort() }}\n\
         ::std::vec::Vec::new() }}\n\
         __sdk::__export!(__serve);"
    )
}

/// Outside `--test`, rustc drops a function that is marked `#[test]`. So the tests that are not
/// wanted need no change, and the live ones lose their mark.
fn rewrite(suite: &Suite, broken: &BTreeMap<usize, String>, live: &[usize]) -> Sources {
    let rewritten = |(path, text): (&String, &String)| {
        let here = |number: &&usize| suite.pieces[**number].file == *path;
        let mut bytes = text.clone().into_bytes();
        let gone = broken.keys().filter(here).map(|&number| &suite.pieces[number].bytes);
        let marks = live.iter().filter(here).flat_map(|&number| &suite.pieces[number].test);
        for range in gone.chain(marks.map(|test| &test.marker)) {
            let blanked = bytes[range.clone()].iter_mut().filter(|byte| **byte != b'\n');
            blanked.for_each(|byte| *byte = b' ');
        }
        for &number in live.iter().rev().filter(here) {
            let piece = &suite.pieces[number];
            bytes
                .splice(piece.bytes.end..piece.bytes.end, registration(number, piece).into_bytes());
        }
        (path.clone(), String::from_utf8_lossy(&bytes).into_owned())
    };
    suite.sources.iter().map(rewritten).collect()
}

/// The smallest piece that holds `site`, which is a place in the rewritten text.
fn piece_at(suite: &Suite, live: &[usize], site: &Site) -> Option<usize> {
    let mut byte = site.byte;
    for &number in live {
        let piece = &suite.pieces[number];
        if piece.file == site.file && byte >= piece.bytes.end {
            let added = registration(number, piece).len();
            if byte < piece.bytes.end + added {
                return Some(number);
            }
            byte -= added;
        }
    }
    let pieces = suite.pieces.iter().enumerate();
    let around = pieces.filter(|(_, piece)| piece.file == site.file && piece.bytes.contains(&byte));
    around.min_by_key(|(_, piece)| piece.bytes.len()).map(|(number, _)| number)
}

/// Adds the pieces that `error` is about to `broken`, and says whether any was new.
fn leave_out(
    suite: &Suite,
    live: &[usize],
    error: &CompileError,
    broken: &mut BTreeMap<usize, String>,
) -> bool {
    let before = broken.len();
    let blamed =
        |site: &Site| Some((piece_at(suite, live, site)?, error.text.get(site.text.clone())?));
    let mut waiting: Vec<(usize, &str)> = error.sites.iter().rev().filter_map(blamed).collect();
    while let Some((number, words)) = waiting.pop() {
        if let Entry::Vacant(entry) = broken.entry(number) {
            entry.insert(words.to_owned());
            waiting.extend(users(suite, number).map(|user| (user, words)));
        }
    }
    broken.len() > before
}

/// The pieces that name a helper. They must go with it, or else a library could break the helper
/// on purpose and, through `use library::*`, put its own in its place.
fn users(suite: &Suite, helper: usize) -> impl Iterator<Item = usize> {
    let helper = &suite.pieces[helper];
    let name = helper.defines.as_ref().filter(|_| helper.test.is_none());
    let has_own = move |user: &Piece| {
        let mut neighbours = suite.pieces.iter().filter(|other| other.module == user.module);
        user.module != helper.module
            && neighbours.any(|other| other.defines == helper.defines)
            && helper.module.last().is_none_or(|module| !user.mentions.contains(module))
    };
    let uses =
        move |user: &Piece| name.is_some_and(|name| user.mentions.contains(name)) && !has_own(user);
    suite.pieces.iter().enumerate().filter(move |(_, user)| uses(user)).map(|(number, _)| number)
}
