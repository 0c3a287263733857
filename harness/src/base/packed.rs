//! A value packed for a page's script: small, and with no character that means anything in HTML.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

/// As JSON, gzipped, in base64.
pub fn pack(value: &impl Serialize) -> anyhow::Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::new(4));
    gzip.write_all(&serde_json::to_vec(value)?)?;
    Ok(STANDARD.encode(gzip.finish()?))
}
