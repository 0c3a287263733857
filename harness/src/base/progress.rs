//! Progress bars, which show on stderr when that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn bar(doing: &str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {pos}/{len}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_message(doing.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
