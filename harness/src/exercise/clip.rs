//! A replay packed for a page, and kept in the cache so that a regrade runs no bot.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde_json::json;

use super::{Program, Referee, Replay, RunChoice, Runner};
use crate::base::digest::Digest;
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
        let Some(recording) = &replay.recording else {
            return Ok(Self {
                whole: pack(&json!({ "text": replay.text }))?,
                without_classmates: None,
            });
        };
        let less = recording.without_classmates();
        Ok(Self {
            whole: pack(recording)?,
            without_classmates: less.as_ref().map(pack).transpose()?,
        })
    }
}

fn pack(value: &impl Serialize) -> anyhow::Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::new(4));
    gzip.write_all(&serde_json::to_vec(value)?)?;
    Ok(STANDARD.encode(gzip.finish()?))
}
