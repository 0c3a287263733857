//! Showing the player in a browser.

use std::io::Write;
use std::path::Path;

use anyhow::Context;

use crate::base::terminal::tell;
use crate::course::Exercise;
use crate::exercise::{RunChoice, Runner};
use crate::pipeline::Assessed;
use crate::report::player::{Showing, page};

/// Opens every case of a self-test in the browser.
pub fn self_test(
    runner: &Runner,
    exercises: &[&Exercise],
    assessed: &[Assessed],
) -> anyhow::Result<()> {
    let mut showings = Vec::new();
    for (exercise, Assessed { answer, program, .. }) in exercises.iter().zip(assessed) {
        let (Some(program), Some(performance)) = (program, &answer.performance) else { continue };
        for case in &performance.cases {
            // A contest shows one run at a time, so it is asked for the telling one.
            let run = case.run.filter(|_| exercise.kind.contest().is_some());
            let replay = exercise.kind.replay(runner, program, &[], RunChoice::of(case, run))?;
            showings.push(Showing::new(&exercise.name, case, &replay)?);
        }
    }
    if showings.is_empty() {
        tell!("note: nothing ran, so there is nothing to watch");
        return Ok(());
    }
    open(&page("Self-test", &[], &showings)?)
}

/// Saves `page` among the temporary files, where it outlives us, and shows it.
pub fn open(page: &str) -> anyhow::Result<()> {
    let save = || {
        let mut file =
            tempfile::Builder::new().prefix("botmark-replay-").suffix(".html").tempfile()?;
        file.write_all(page.as_bytes())?;
        anyhow::Ok(file.keep()?.1)
    };
    let path = save().context("cannot save the page among the temporary files")?;
    tell!("Player: {}", path.display());
    if let Err(error) = browse(&path) {
        tell!("warning: cannot start a browser ({error}); open that file yourself, or set BROWSER");
    }
    Ok(())
}

fn browse(path: &Path) -> std::io::Result<()> {
    match std::env::var("BROWSER") {
        Ok(browser) if !browser.is_empty() => open::with_detached(path, browser),
        _ => open::that_detached(path),
    }
}
