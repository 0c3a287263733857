//! The other files that a Rust file refers to.
//!
//! This reads the text rather than the syntax, so that it works on code that does not compile. It
//! may name a file too many, which rustc then never opens.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

static MODULE: LazyLock<Regex> = LazyLock::new(|| pattern(r"mod\s+(?:r#)?(\$?\w+)\s*[;{]"));
static TOP_MODULE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(?:pub )?mod (\w+);"));
static INCLUDED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?:include(?:_str|_bytes)?\s*!\s*[(\[{]|path\s*=)\s*r?#*"([^"\n]+)""#)
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// Every name that could be a module's. Where a macro declares modules, any word could.
pub fn module_names(text: &str) -> BTreeSet<&str> {
    let mut declared: BTreeSet<&str> =
        MODULE.captures_iter(text).map(|c| c.extract::<1>().1[0]).collect();
    if declared.iter().any(|name| name.starts_with('$')) {
        declared.extend(text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    }
    declared
}

/// The modules at the top level whose files are surely found by their names, with no `#[path]`.
pub fn plain_modules(text: &str) -> impl Iterator<Item = &str> {
    let has_path = |at: usize| text[..at].trim_end().ends_with("\"]");
    let declared = TOP_MODULE.captures_iter(text);
    declared.filter(move |c| !has_path(c.get_match().start())).map(|c| c.extract::<1>().1[0])
}

/// The paths in `include!`, `include_str!`, `include_bytes!` and `#[path]`, with `/`.
pub fn included_paths(text: &str) -> impl Iterator<Item = String> {
    INCLUDED.captures_iter(text).map(|c| c[1].replace('\\', "/"))
}
