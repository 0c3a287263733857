//! JSON files that botmark wrote, which say which format they have.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::InputError;

/// Reads `what`, if it has this `format`. `fix` mends a file that is missing or damaged.
pub fn read_versioned<T: DeserializeOwned>(
    path: &Path,
    format: u32,
    what: &str,
    fix: &str,
) -> Result<T, InputError> {
    #[derive(Deserialize)]
    struct Head {
        format: u32,
    }
    let bytes = std::fs::read(path)
        .map_err(|error| InputError::new(path, None, format!("cannot be read: {error}"), fix))?;
    let damaged = |error: serde_json::Error| {
        InputError::new(path, Some(error.line()), format!("is not {what}: {error}"), fix)
    };
    match serde_json::from_slice::<Head>(&bytes).map_err(damaged)?.format {
        known if known == format => serde_json::from_slice(&bytes).map_err(damaged),
        newer => Err(InputError::new(
            path,
            None,
            format!("has format {newer}, which this botmark does not know"),
            "use the botmark that wrote it, or a later one",
        )),
    }
}
