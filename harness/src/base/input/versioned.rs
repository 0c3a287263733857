//! JSON files that botmark wrote, which say which format they have.

use std::fmt;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserializer;
use serde::de::{DeserializeOwned, Error, IgnoredAny, MapAccess, Visitor};

use super::InputError;

/// Reads `what`, if it has this `format` or an earlier one. `fix` mends a file that is missing or damaged.
/// The text is streamed, since a large class's results run to hundreds of megabytes.
pub fn read_versioned<T: DeserializeOwned>(
    path: &Path,
    format: u32,
    what: &str,
    fix: &str,
) -> Result<T, InputError> {
    let unreadable = |error: &dyn fmt::Display| {
        InputError::new(path, None, format!("cannot be read: {error}"), fix)
    };
    let open = || File::open(path).map(BufReader::new).map_err(|error| unreadable(&error));
    let damaged = |error: serde_json::Error| match error.is_io() {
        true => unreadable(&error),
        false => InputError::new(path, Some(error.line()), format!("is not {what}: {error}"), fix),
    };
    let mut found = None;
    let search = serde_json::Deserializer::from_reader(open()?).deserialize_map(Format(&mut found));
    match (found, search) {
        (Some(newer), _) if !(1..=format).contains(&newer) => Err(InputError::new(
            path,
            None,
            format!("has format {newer}, which this botmark does not know"),
            "use the botmark that wrote it, or a later one",
        )),
        (None, Err(error)) => Err(damaged(error)),
        _ => serde_json::from_reader(open()?).map_err(damaged),
    }
}

/// Notes an object's `format` and reads no further, which the parser then reports as an error.
struct Format<'a>(&'a mut Option<u32>);

impl<'de> Visitor<'de> for Format<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with a `format`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some(key) = object.next_key::<String>()? {
            if key == "format" {
                *self.0 = Some(object.next_value()?);
                return Ok(());
            }
            object.next_value::<IgnoredAny>()?;
        }
        Err(A::Error::missing_field("format"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read(text: &str) -> Result<Value, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        read_versioned(file.path(), 1, "ours", "").map_err(|error| error.cause)
    }

    #[test]
    fn the_format_is_found_wherever_it_stands_and_the_rest_is_still_checked() {
        assert_eq!(read(r#"{"format": 1, "a": 2}"#), Ok(json!({ "format": 1, "a": 2 })));
        for (text, cause) in [
            (r#"{"a": {"format": 1}, "format": 2, "b": 3}"#, "has format 2"),
            (r#"{"a": 1}"#, "is not ours: missing field `format`"),
            (r#"{"format": 1, "a": "#, "is not ours: EOF"),
            ("[1]", "is not ours: invalid type"),
        ] {
            assert!(read(text).unwrap_err().starts_with(cause), "{text}");
        }
    }
}
