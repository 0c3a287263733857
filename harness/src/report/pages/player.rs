//! A page that is only the player, for `replay` and `test --trace popup`.

use serde::Serialize;
use serde_json::json;

use super::templates::Templates;
use crate::exercise::Replay;
use crate::results::{Case, Clip};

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
            clip: Clip::of(replay)?.whole,
        })
    }
}

pub fn page(title: &str, warnings: &[String], showings: &[Showing]) -> anyhow::Result<String> {
    let view = json!({ "title": title, "warnings": warnings, "showings": showings });
    Templates::new()?.render("replay.html", "", &view)
}
