//! A page that is only the player, for `replay` and `test --trace popup`.

use std::io::Write;
use std::path::Path;

use anyhow::Context;
use serde::Serialize;
use serde_json::json;

use super::templates::Templates;
use crate::course::Exercise;
use crate::exercise::{Audience, Case, Clip, Replay, Which};
use crate::lab::Lab;
use crate::pipeline::Assessed;

/// One case to watch.
#[derive(Serialize)]
pub struct Showing {
    exercise: String,
    name: String,
    score: Option<f64>,
    /// The run to start at, where the replay has several.
    run: Option<u32>,
    clip: String,
}

impl Showing {
    pub fn new(exercise: &str, case: &Case, replay: &Replay) -> anyhow::Result<Self> {
        Ok(Self {
            exercise: exercise.to_owned(),
            name: case.name.clone(),
            score: case.score,
            run: case.run,
            clip: Clip::of(replay)?.packed(Audience::Instructor).to_owned(),
        })
    }
}

pub fn page(title: &str, warnings: &[String], showings: &[Showing]) -> anyhow::Result<String> {
    let view = json!({ "title": title, "warnings": warnings, "showings": showings });
    Templates::new()?.render("replay.html", "", &view)
}

/// Opens every case of a self-test in the browser.
pub fn pop_up(lab: &Lab, exercises: &[&Exercise], assessed: &[Assessed]) -> anyhow::Result<()> {
    let mut showings = Vec::new();
    for (exercise, Assessed { attempt, program, .. }) in exercises.iter().zip(assessed) {
        let (Some(program), Some(performance)) = (program, &attempt.performance) else { continue };
        for case in &performance.cases {
            // A contest shows one run at a time, so it is asked for the telling one.
            let run = case.run.filter(|_| exercise.kind.contest().is_some());
            let replay =
                exercise.kind.replay(lab, program, &[], Which { case: &case.name, run })?;
            showings.push(Showing::new(&exercise.name, case, &replay)?);
        }
    }
    if showings.is_empty() {
        eprintln!("note: nothing ran, so there is nothing to watch");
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
    eprintln!("Player: {}", path.display());
    if let Err(error) = browse(&path) {
        eprintln!(
            "warning: cannot start a browser ({error}); open that file yourself, or set BROWSER"
        );
    }
    Ok(())
}

fn browse(path: &Path) -> std::io::Result<()> {
    match std::env::var("BROWSER") {
        Ok(browser) if !browser.is_empty() => open::with_detached(path, browser),
        _ => open::that_detached(path),
    }
}
