//! A setting that is on, off, or on only for a course that cannot do without it.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Value;

const IF_NEEDED: &str = "if-needed";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Switch {
    Set(bool),
    IfNeeded,
}

impl Switch {
    pub fn is_on(self, is_needed: impl FnOnce() -> bool) -> bool {
        match self {
            Self::Set(is_on) => is_on,
            Self::IfNeeded => is_needed(),
        }
    }
}

impl Serialize for Switch {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Set(is_on) => out.serialize_bool(is_on),
            Self::IfNeeded => out.serialize_str(IF_NEEDED),
        }
    }
}

impl<'de> Deserialize<'de> for Switch {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Value::deserialize(input)? {
            Value::Boolean(is_on) => Ok(Self::Set(is_on)),
            Value::String(word) if word.eq_ignore_ascii_case(IF_NEEDED) => Ok(Self::IfNeeded),
            other => Err(D::Error::custom(format!(
                "{other} is not a choice: expected true or false, without quotes, or \"{IF_NEEDED}\""
            ))),
        }
    }
}
