//! The usual first mistakes, in the student's terms where rustc's are about Cargo or threads.

use super::{Product, Recipe};
use crate::base::Sources;
use crate::language::lexer::lex;
use crate::results::Fault;

const RANDOM_CRATES: [&str; 5] = ["rand", "rand_chacha", "rand_core", "fastrand", "getrandom"];
const CLOCK_CRATES: [&str; 3] = ["chrono", "time", "instant"];

/// What to do about an error whose first line is `message`, and whose whole text is `rendered`.
pub fn explain(message: &str, rendered: &str, recipe: &Recipe) -> Option<String> {
    let says = |words: &str| message.contains(words);
    let is_unresolved = says("unresolved import")
        || says("failed to resolve")
        || says("can't find crate")
        || (says("cannot find") && (says("module") || says("`crate`") || says("crate root")));
    let is_crate = says("can't find crate") || rendered.contains("unlinked crate");
    let has_sdk = recipe.product == Product::Module;
    let name = message.split('`').nth(1).and_then(|path| path.split("::").next());
    let name = name.unwrap_or_default();
    if is_unresolved && let Some(module) = undeclared_module(message, rendered, recipe) {
        return Some(format!(
            "`use` does not load a file. If {module}.rs is one, put `mod {module};` at the top of {}, \
             which is the root of its own crate; the path is then `crate::{module}`",
            recipe.root
        ));
    }
    let hint = match () {
        _ if !has_sdk => return None,
        _ if is_unresolved && RANDOM_CRATES.contains(&name) => {
            if recipe.sources.get(recipe.root).is_some_and(|root| root.contains("fn main")) {
                "that crate is not available, and a mark must be repeatable: take random numbers \
                 from the SDK's `console` module"
            } else {
                "that crate is not available, and a mark must be repeatable: \
                 `here.random_below(n)` gives a number from 0 to n - 1, as does a deal's `random_below`"
            }
        }
        _ if is_unresolved && CLOCK_CRATES.contains(&name) && is_crate => {
            "the sandbox has no clock, since a mark must not depend on the machine: count steps instead"
        }
        _ if says("derive macro `Message`")
            || says("Message` is not satisfied")
            || (is_unresolved && name.starts_with("serde"))
            || (says("`to_bytes`") || says("`from_bytes`")) && rendered.contains("Message") =>
        {
            "a type of yours becomes a message when its definition is inside the SDK's macro: \
             `message! { struct Note { level: u8 } }`. Each of its fields must be a message too"
        }
        _ if is_unresolved && is_crate => {
            return Some(format!(
                "that crate is not available. If {name}.rs is a \
                 file of yours, load it with `mod {name};`"
            ));
        }
        _ if says("between threads safely") && rendered.contains("Broker") => {
            "every bot reaches the node as if from a thread of its own, so it cannot hold an `Rc`, a \
             `RefCell` or a `Cell`. Put the plain data in a `Monitor`, as in `Monitor<Vec<Trader>>`, \
             and change it through `.lock().await`"
        }
        _ => return None,
    };
    Some(hint.to_owned())
}

/// The module in `crate::module` or `super::module` that an error's `message` cannot find, unless the
/// root declares it. Its file is not among the sources, since nothing loads it.
fn undeclared_module<'a>(message: &'a str, rendered: &str, recipe: &Recipe) -> Option<&'a str> {
    let is_root = |name: &&str| ["crate", "super", "self"].contains(name);
    let name = message.split('`').nth(1)?.split("::").find(|name| !is_root(name))?;
    let is_local =
        ["crate", "super", "self"].iter().any(|it| rendered.contains(&format!("{it}::{name}")));
    let root = lex(recipe.sources.get(recipe.root)?);
    let is_declared = root.windows(2).any(|it| it[0].text == "mod" && it[1].text == name);
    (is_local && !is_declared && name.starts_with(char::is_lowercase)).then_some(name)
}

/// A file that cannot be opened is an `Err`, which code may pass over without a sign.
pub fn use_of_files(files: &Sources) -> Option<Fault> {
    files.iter().filter(|(_, text)| text.contains("fs")).find_map(|(path, text)| {
        let lexemes = lex(text);
        let windows = lexemes.windows(3).map(|it| ([0, 1, 2].map(|at| it[at].text), it[0].line));
        let mut marked = windows.take_while(|(words, _)| *words != ["cfg", "(", "test"]);
        let (_, line) =
            marked.find(|(words, _)| matches!(words, ["fs", ":", ":"] | [":", ":", "fs"]))?;
        Some(Fault::new("no-files", "this uses `std::fs`", Fault::NO_FILES).at(path, line as usize))
    })
}
