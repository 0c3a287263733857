//! What a failed run of clang or its linker means, and whose fault it is.

use std::sync::LazyLock;

use anyhow::{bail, ensure};
use regex::Regex;

use super::stage::Ran;
use crate::base::Sources;
use crate::base::excerpt::excerpt;
use crate::base::paths::within;
use crate::language::confine::{self, MEMORY_BYTES};
use crate::language::lexer::lex;
use crate::results::{CompileError, Fault};

pub const GLOBALS: &str = "1 GiB of global variables";
const MOST_LINES: usize = 12;
const MOST_CHARACTERS: usize = 300;
const MOST_ERRORS: usize = 20;

static PLACED: LazyLock<Regex> = LazyLock::new(|| {
    let placed =
        r"^(?:In file included from )?([^ ].*?):(\d+):(?:\d+: (?:fatal )?(error|note): (.*))?$";
    Regex::new(placed).expect("a valid pattern")
});

pub fn over_limit(limit: &str) -> CompileError {
    CompileError::new(
        &format!("compiling this needs more than the limit: {limit}"),
        "look for a huge array, deep templates, or a macro that keeps expanding",
    )
}

/// The limit of ours that stopped it. An error if the machine's may have.
pub fn limit_passed(ran: &Ran) -> anyhow::Result<Option<CompileError>> {
    // A quoted line of source starts with a space.
    let said = |start: &str| ran.log.lines().any(|line| line.starts_with(start));
    let reached = confine::limit_reached(ran.status);
    let limit = if let Some(limit) = reached.clone().filter(|limit| !limit.ends_with("of output")) {
        limit
    } else if said("LLVM ERROR: out of memory") || said("  what():  std::bad_alloc") {
        ensure!(!confine::is_short_of_memory(), "clang ran out of memory; grade with more");
        format!("{} GiB of memory", MEMORY_BYTES >> 30)
    } else if reached.is_some()
        || ran.log.lines().any(|line| !line.starts_with(' ') && line.ends_with("File too large"))
    {
        GLOBALS.to_owned()
    } else {
        return Ok(None);
    };
    match confine::shortage() {
        Some(cause) => bail!("clang ran out of room, and {cause}; raise it, and run again"),
        None => Ok(Some(over_limit(&limit))),
    }
}

/// The errors in `files`. One inside a library is put on the line of theirs that led to it.
pub fn of_compiler(ran: &Ran, files: &Sources) -> anyhow::Result<CompileError> {
    let mut shown = CompileError { text: String::new(), faults: Vec::new(), sites: Vec::new() };
    let (mut included_at, mut lines) = (None, 0);
    for line in ran.log.lines().filter(|line| !line.ends_with(" generated.")) {
        if let Some(found) = PLACED.captures(line) {
            let file = within(&found[1]).filter(|file| files.contains_key(file));
            let place = file.zip(found[2].parse::<usize>().ok());
            let place = place.map(|(file, line)| crate::results::Place { file, line });
            match (found.get(3).map(|it| it.as_str()), shown.faults.last_mut()) {
                (Some("error"), _) => {
                    let message = clip(&found[4]);
                    ensure!(!is_about_machine(&message), "the system failed clang: {message}");
                    let fault = Fault::new(CompileError::NAME, &message, hint(&message));
                    shown.faults.push(Fault { place: place.or(included_at.take()), ..fault });
                    lines = 0;
                }
                (Some(_), Some(fault)) if place.is_some() && lines < MOST_LINES * 4 => {
                    if fault.place.is_none() || found[4].contains("requested here") {
                        fault.place = place;
                    }
                }
                (Some(_), _) => {}
                (None, _) => {
                    included_at = place.or(included_at);
                    continue;
                }
            }
        }
        lines += 1;
        if lines <= MOST_LINES && shown.faults.len() <= MOST_ERRORS {
            shown.text += &(clip(line) + "\n");
        }
    }
    shown.faults.truncate(MOST_ERRORS);
    // A compiler that was killed or crashed has judged nothing, whatever it printed first.
    let has_judged = ran.status.code() == Some(1) && !shown.faults.is_empty();
    ensure!(has_judged, "clang failed ({}): {}", ran.status, clip(&ran.log));
    Ok(shown)
}

fn is_about_machine(message: &str) -> bool {
    let causes = ["Input/output error", "Cannot allocate memory", "Too many open files"];
    ["cannot open file", "error opening file"].iter().any(|start| message.starts_with(start))
        && (message.contains("'/system/") || causes.iter().any(|cause| message.contains(cause)))
}

fn hint(message: &str) -> &'static str {
    if message.ends_with("file not found") {
        "include only the standard library's headers, and your own in quotes"
    } else if message.contains("inline assembly") {
        "remove the `asm`; the program runs as WebAssembly"
    } else {
        "mend the first error, then test again"
    }
}

/// Each name that is not defined exactly once, on the first line that uses it.
pub fn of_linker(ran: &Ran, files: &Sources) -> anyhow::Result<CompileError> {
    let mut shown = CompileError { text: String::new(), faults: Vec::new(), sites: Vec::new() };
    for line in ran.log.lines() {
        let Some((before, symbol)) = line.split_once(" symbol: ") else { continue };
        let (what, hint) = match before.rsplit(' ').next() {
            Some("undefined") if symbol == "main" => ("is not defined", "define `int main()`"),
            Some("undefined") => (
                "is used but not defined",
                "define it; `#include \"x.h\"` also brings x.c or x.cpp, and there are no threads, \
                 processes or sockets",
            ),
            Some("duplicate") => ("is defined twice", "a header should only declare it"),
            _ => continue,
        };
        let mut fault = Fault::new(CompileError::NAME, format!("`{}` {what}", clip(symbol)), hint);
        let name = symbol.split('(').next().and_then(|path| path.rsplit("::").next());
        let is_named = |(path, text): (&String, &String)| {
            Some((path.clone(), lex(text).into_iter().find(|it| Some(it.text) == name)?.line))
        };
        if let Some((file, line)) = files.iter().find_map(is_named) {
            shown.text += &format!("{file}:{line}: ");
            fault = fault.at(file, line as usize);
        }
        shown.text += &format!("error: {}\n  = help: {hint}\n", fault.message);
        shown.faults.push(fault);
    }
    let has_judged = ran.status.code() == Some(1) && !shown.faults.is_empty();
    ensure!(has_judged, "the linker failed ({}): {}", ran.status, clip(&ran.log));
    Ok(shown)
}

fn clip(text: &str) -> String {
    excerpt(text, MOST_CHARACTERS, " [...]")
}
