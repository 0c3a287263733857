//! rustc's errors and warnings, made safe to show a student.

use std::ops::Range;

use serde::Deserialize;

use super::{Recipe, mistakes};
use crate::base::excerpt::excerpt;
use crate::base::paths::within;
use crate::results::{CompileError, Fault, Site};

const MOST_ERRORS: usize = 20;
const MOST_WARNINGS: usize = 20;
const MOST_CHARACTERS: usize = 4000;

impl CompileError {
    /// Says nothing of what was asked for, not even whether it exists.
    pub(super) fn outside() -> Self {
        Self::new(
            "the source asks the compiler for a file or variable outside the submission",
            "remove `env!` and `option_env!`, and point `include!`, `include_str!` and `#[path]` only at your own files",
        )
    }

    pub(super) fn over_limit(limit: &str) -> Self {
        Self::new(
            &format!("compiling this needs more than the limit: {limit}"),
            "look for a huge static or array, a long-running `const`, deep nesting, an enormous function, or a macro that keeps expanding",
        )
    }
}

#[derive(Deserialize)]
struct Diagnostic {
    message: String,
    level: String,
    code: Option<Code>,
    spans: Vec<Span>,
    #[serde(default)]
    children: Vec<Diagnostic>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    byte_start: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Span {
    /// This, then each macro call that led to it.
    fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |span| Some(&span.expansion.as_ref()?.span))
    }
}

impl Diagnostic {
    /// The line of the submission that led to this, looking out through any macros.
    fn place(&self, recipe: &Recipe) -> Option<(String, usize)> {
        let primary = self.spans.iter().find(|span| span.is_primary)?;
        primary.outwards().find_map(|span| {
            let file = within(&span.file_name).filter(|file| recipe.sources.contains_key(file))?;
            Some((file, span.line_start))
        })
    }

    fn sites(&self, recipe: &Recipe, text: Range<usize>) -> Vec<Site> {
        let site = |span: &Span| {
            let file = within(&span.file_name).filter(|file| recipe.sources.contains_key(file))?;
            Some(Site { file, byte: span.byte_start, text: text.clone() })
        };
        let outermost = |span: &Span| span.outwards().filter_map(site).last();
        self.spans.iter().filter(|span| span.is_primary).filter_map(outermost).collect()
    }

    /// As a warning, if it is about the student's own lines, of which the root has `last_line`.
    fn warning(&self, recipe: &Recipe, last_line: usize) -> Option<Fault> {
        let (lint, (file, line)) = (&self.code.as_ref()?.code, self.place(recipe)?);
        // What one exercise leaves unused in a shared module, another may need.
        if if file == recipe.root { line > last_line } else { lint == "dead_code" } {
            return None;
        }
        let notes = || self.children.iter().map(|child| child.message.as_str());
        if notes().any(|note| note.contains("unless you `.await`")) {
            let hint = "put `.await` after the call: without it, the call does nothing";
            return Some(
                Fault::new(Fault::MISSING_AWAIT, clip(&self.message), hint).at(file, line),
            );
        }
        let hint = notes().find(|note| !note.contains("#[") && !note.ends_with(':'));
        Some(Fault::new(lint, clip(&self.message), clip(hint.unwrap_or_default())).at(file, line))
    }

    /// Errors about the machine, such as a full disk, have neither a place nor a code.
    fn is_about_source(&self) -> bool {
        !self.spans.is_empty() || self.code.is_some()
    }
}

/// Everything that rustc wrote.
pub struct Log {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// Crash reports, and errors that are not about the source.
    trouble: String,
}

impl Log {
    pub fn parse(text: &str) -> Self {
        let mut log = Self { errors: Vec::new(), warnings: Vec::new(), trouble: String::new() };
        for line in text.lines() {
            match serde_json::from_str::<Diagnostic>(line) {
                Ok(warning) if warning.level == "warning" => log.warnings.push(warning),
                Ok(other)
                    if other.level != "error" || other.message.starts_with("aborting due to") => {}
                Ok(error) if error.is_about_source() => log.errors.push(error),
                Ok(error) => {
                    log.trouble += &format!("\n{}", error.rendered.unwrap_or(error.message))
                }
                // A diagnostic cut short, or nested too deeply to read.
                Err(_) if line.starts_with('{') => {}
                Err(_) => log.trouble += &format!("\n{line}"),
            }
        }
        log
    }

    pub fn trouble(&self) -> &str {
        &self.trouble
    }

    /// Whether a `const` needed more memory than rustc could get, which it reports as an error.
    pub fn lacks_memory(&self) -> bool {
        let words = "tried to allocate more memory than available";
        self.errors.iter().any(|error| error.code.is_some() && error.message.contains(words))
    }

    /// An error that points at the source, but is that the system ran short or failed.
    pub fn refusal_by_system(&self) -> Option<&str> {
        // Unix's EIO, EAGAIN, ENOMEM, ENFILE, EMFILE and ENOSPC.
        let codes = [5, 11, 12, 23, 24, 28].map(|code| format!("(os error {code})"));
        let said = self.errors.iter().flat_map(|error| error.children.iter().chain([error]));
        said.map(|it| &*it.message)
            .find(|text| cfg!(unix) && codes.iter().any(|it| text.contains(it)))
    }

    /// Whether rustc could not load a crate that we supply, as after a clean-up of the temporary
    /// folder or a `rustup update`. `compile_error!` has no code, so it cannot pass for this.
    pub fn lacks_our_crates(&self, recipe: &Recipe) -> bool {
        const OPENINGS: [&str; 4] = [
            "can't find crate for",
            "found crate",
            "found invalid metadata files for crate",
            "found possibly newer version of crate",
        ];
        let ours = super::sdk::CRATES.into_iter().chain(["std", "core", "alloc"]);
        let ours = ours.chain(recipe.libraries.iter().map(|(name, _)| *name));
        let mut complaints =
            ours.flat_map(|name| OPENINGS.map(|words| format!("{words} `{name}`")));
        let coded = || self.errors.iter().filter(|error| error.code.is_some());
        coded().any(|error| error.message.ends_with("` depends on"))
            || complaints.any(|words| coded().any(|error| error.message.starts_with(&words)))
    }

    /// Whether the source tried for a file outside the stage. A failed try is not in the dep-info.
    pub fn reaches_outside(&self) -> bool {
        self.errors.iter().any(|error| {
            let unread = error
                .message
                .strip_prefix("couldn't read `")
                .and_then(|rest| rest.rsplit_once('`'));
            unread.is_some_and(|(path, _)| within(path).is_none())
        })
    }

    /// Of a build that succeeded, and so read only the student's files. The gravest come first.
    pub fn warnings(&self, recipe: &Recipe) -> Vec<Fault> {
        let last_line = last_line(recipe);
        let mut all =
            Vec::from_iter(self.warnings.iter().filter_map(|it| it.warning(recipe, last_line)));
        all.sort_by_key(|warning| match warning.name.as_str() {
            Fault::MISSING_AWAIT => 0,
            "unused_must_use" | "unconditional_recursion" | "unreachable_code" => 1,
            "dead_code" | "unused_imports" => 3,
            _ => 2,
        });
        all.truncate(MOST_WARNINGS);
        all
    }

    /// The errors in the student's source, if there are any. Unless what rustc read is `vouched`
    /// for, they may quote a file that it should not have, and only what is surely safe is kept.
    pub fn errors(&self, recipe: &Recipe, vouched: bool) -> Option<CompileError> {
        if self.errors.is_empty() {
            return None;
        }
        let staged = |span: &Span| {
            within(&span.file_name).is_some_and(|file| recipe.sources.contains_key(&file))
        };
        if !vouched && !self.errors.iter().flat_map(|error| &error.spans).all(staged) {
            return Some(CompileError::outside());
        }
        let may_quote = !vouched && recipe.sources.values().any(|text| text.contains("include"));
        let last_line = last_line(recipe);
        let is_ours = |error: &&Diagnostic| {
            error.place(recipe).is_some_and(|(file, line)| file == recipe.root && line > last_line)
                // A bracket left open swallows our lines, but is the student's.
                && !error.message.contains("delimiter")
        };
        let theirs: Vec<&Diagnostic> = self.errors.iter().filter(|error| !is_ours(error)).collect();
        if theirs.is_empty() {
            let message = format!("{} does not provide what the exercise needs", recipe.root);
            return Some(CompileError::new(&message, &recipe.needs));
        }

        let mut shown = CompileError { text: String::new(), faults: Vec::new(), sites: Vec::new() };
        for error in theirs.iter().take(MOST_ERRORS) {
            let place = error.place(recipe);
            let place = place.map(|(file, line)| {
                if file == recipe.root { (file, line.min(last_line)) } else { (file, line) }
            });
            let message = if may_quote {
                "syntax error (run `cargo check` to see it)"
            } else {
                &error.message
            };
            let rendered = error.rendered.as_deref().filter(|_| !may_quote);
            let explained = rendered.and_then(|text| mistakes::explain(message, text, recipe));
            let hint = explained.as_deref().unwrap_or("mend the first error, then test again");
            let fault = Fault::new(CompileError::NAME, clip(message), hint);
            let fault = place.into_iter().fold(fault, |fault, (file, line)| fault.at(file, line));
            let start = shown.text.len();
            shown.text += &match (rendered, &explained) {
                (Some(rendered), Some(hint)) => with_hint(rendered, hint),
                (Some(rendered), None) => clip(rendered),
                (None, _) => format!("{fault}\n"),
            };
            shown.sites.extend(error.sites(recipe, start..shown.text.len()));
            shown.faults.push(fault);
        }
        if theirs.len() > MOST_ERRORS {
            shown.text += "(further errors are not shown)\n";
        }
        Some(shown)
    }
}

fn last_line(recipe: &Recipe) -> usize {
    recipe.sources.get(recipe.root).map_or(0, |text| text.split('\n').count())
}

/// The error and its source, with our `hint` in place of rustc's, which would lead astray.
fn with_hint(rendered: &str, hint: &str) -> String {
    let is_advice = |line: &str| {
        ["= help:", "= note:", "help:", "note:"].iter().any(|it| line.trim_start().starts_with(it))
    };
    let kept = Vec::from_iter(rendered.trim_end().lines().take_while(|line| !is_advice(line)));
    format!("{}\n  = help: {hint}\n\n", clip(&kept.join("\n")).trim_end())
}

fn clip(text: &str) -> String {
    excerpt(text, MOST_CHARACTERS, " [...]\n")
}
