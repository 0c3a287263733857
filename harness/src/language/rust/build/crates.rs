//! Which outside crates a recipe may use, and what is said of any other.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::rust::cargo::Dependencies;
use crate::results::CompileError;

static UNKNOWN_CRATE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?:unlinked crate|can't find crate for|missing crate|missing a crate named) `(\w+)`";
    Regex::new(pattern).expect("a valid pattern")
});

#[derive(Clone, Copy)]
pub enum Crates<'a> {
    /// Those that the course allows its bots and games, if any. They bring WASI with them.
    Course,
    /// A manifest's dependencies.
    Library(&'a Dependencies),
    /// Those, and the ones that it names for tests.
    Tests(&'a Dependencies),
}

/// Adds the list of `allowed` crates to an error about another.
pub fn list_allowed(
    mut error: CompileError,
    allowed: &Dependencies,
    with_tests: bool,
) -> CompileError {
    let unknown =
        Vec::from_iter(UNKNOWN_CRATE.captures_iter(&error.text).map(|it| it[1].to_owned()));
    let names = ["std".to_owned()].into_iter().chain(allowed.names(with_tests));
    let names = Vec::from_iter(names.map(|name| format!("`{name}`"))).join(", ");
    let hint = format!("the only crates allowed are {names}; your own Cargo.toml is not read");
    for fault in &mut error.faults {
        if unknown.iter().any(|name| fault.message.contains(&format!("`{name}"))) {
            fault.hint.clone_from(&hint);
        }
    }
    if !unknown.is_empty() {
        error.text += &format!("note: {hint}\n");
    }
    error
}
