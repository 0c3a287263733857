//! Writing to a terminal that may have gone, and showing other people's text in it.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if that is closed or full.
macro_rules! tell {
    ($($format:tt)*) => {
        $crate::base::terminal::aside(&(format!($($format)*) + "\n"))
    };
}
pub(crate) use tell;

/// Writes to stderr. A failure there has nowhere to be reported.
pub fn aside(text: &str) {
    std::io::stderr().write_all(text.as_bytes()).ok();
}

/// For a warning from code that may run several times in a command.
pub fn warn_once(warning: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(warning.to_owned()) {
        tell!("warning: {}", plain_line(warning));
    }
}

/// Spells out control and direction characters, so that text cannot move the cursor or change
/// colours. Line breaks and tabs stay.
pub fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (c.is_control() && c != '\n' && c != '\t') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// [`plain`], on one line.
pub fn plain_line(text: &str) -> String {
    plain(text).replace(['\n', '\t'], " ")
}

static FALLS_BACK: AtomicBool = AtomicBool::new(false);

/// From now on, [`show`] cannot fail: what stdout will not take goes to stderr.
pub fn fall_back_to_stderr() {
    FALLS_BACK.store(true, Ordering::Relaxed);
}

/// Writes results to stdout. A reader that has gone, such as `head`, is no error.
pub fn show(text: &str) -> std::io::Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        Err(_) if FALLS_BACK.load(Ordering::Relaxed) => {
            aside(text);
            Ok(())
        }
        written => written.map_err(|error| {
            std::io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
        }),
    }
}

/// [`quoted`], for a path, which is then never taken for an option.
pub fn quoted_path(path: impl std::fmt::Display) -> String {
    let path = path.to_string();
    quoted(&if path.starts_with('-') { format!("./{path}") } else { path })
}

/// One word of a command that is printed to be pasted into a shell. Only a NUL cannot be quoted,
/// and no argument can hold one.
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or("''".into()).into_owned()
}
