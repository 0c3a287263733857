//! A replay packed for a page, and kept in the cache so that a regrade runs no bot.

use std::collections::BTreeMap;

use serde_json::json;

use super::{Program, Recorded, Referee, Replay, RunChoice, Runner};
use crate::base::digest::Digest;
use crate::base::packed::pack;
use crate::results::Clip;

/// Where the cache keeps one program's clips.
pub struct ClipKeys(Digest);

impl ClipKeys {
    /// `field` is a hash of the opponents, and empty without any.
    pub fn new(runner: &Runner, kind: &dyn Referee, program: &Program, field: &str) -> Self {
        let key = runner.cache.key("clip").and(kind.fingerprint()).and(runner.seed.to_le_bytes());
        Self(key.and(&program.hash).and_files(&program.files).and(field))
    }

    pub fn of(&self, choice: RunChoice) -> Digest {
        self.0.clone().and(choice.case).and(format!("{:?}", choice.run))
    }
}

impl Clip {
    pub fn of(replay: &Replay) -> anyhow::Result<Self> {
        Ok(Self { whole: whole(replay)?, without_classmates: without_classmates(replay)? })
    }

    /// Only the whole clip, which is for staff, has the names of the `owners`.
    pub fn naming(mut replay: Replay, owners: &BTreeMap<String, String>) -> anyhow::Result<Self> {
        let without_classmates = without_classmates(&replay)?;
        if without_classmates.is_some() {
            replay.name_classmates(owners)?;
        }
        Ok(Self { whole: whole(&replay)?, without_classmates })
    }
}

fn whole(replay: &Replay) -> anyhow::Result<String> {
    match &replay.recording {
        None => pack(&json!({ "text": replay.text })),
        Some(Recorded::Maze(recording)) => pack(recording),
        Some(Recorded::Game { seen, whole }) => pack(whole.as_ref().unwrap_or(seen)),
    }
}

fn without_classmates(replay: &Replay) -> anyhow::Result<Option<String>> {
    match &replay.recording {
        Some(Recorded::Maze(maze)) => maze.without_classmates().as_ref().map(pack).transpose(),
        Some(Recorded::Game { seen, whole: Some(_) }) => pack(seen).map(Some),
        _ => Ok(None),
    }
}
