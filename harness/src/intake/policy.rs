//! The `[intake]` table of `assignment.toml`.

use std::path::PathBuf;

use jiff::tz::TimeZone;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Value;

use super::ids::IdPattern;
use crate::base::input::{WrittenTime, nearest, parse_number};

/// What the course accepts, from whom, and until when.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Policy {
    pub student_id: IdPattern,
    #[serde(deserialize_with = "deadline")]
    pub(super) deadline: Option<WrittenTime>,
    #[serde(deserialize_with = "time_zone")]
    pub(super) time_zone: Option<TimeZone>,
    pub(super) late: Late,
    /// Work more days late than this is rejected, whatever `late` says.
    pub(super) max_days_late: Option<u32>,
    /// Rejects what would otherwise be repaired.
    pub strict: bool,
    /// The subject that an e-mail must carry, with the student's id for `{id}` or anywhere.
    pub subject: Option<String>,
    /// The misconduct declaration that an e-mail must hold, or `submit` must have had confirmed.
    pub declaration: Option<String>,
    /// The students whose backup copy counts.
    pub(super) use_backup: Vec<String>,
    /// Where `submit` delivers, relative to the course.
    pub drop_folder: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Late {
    #[default]
    Reject,
    PercentPerDay(f64),
}

impl Policy {
    pub(super) fn zone(&self) -> TimeZone {
        self.time_zone.clone().unwrap_or(TimeZone::UTC)
    }
}

impl<'de> Deserialize<'de> for Late {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = as_text(from)?.trim().to_lowercase();
        let rate = text.trim_end_matches("per day").trim_end_matches("a day");
        match (text.as_str(), parse_number(rate)) {
            ("reject" | "rejected", _) => Ok(Self::Reject),
            ("accept" | "accepted", _) => Ok(Self::PercentPerDay(0.0)),
            (_, Some(rate)) if (0.0..=100.0).contains(&rate) => Ok(Self::PercentPerDay(rate)),
            _ => Err(D::Error::custom(format!(
                "`late` is `{text}`, but must be \"reject\", \"accept\" or the percentage lost \
                 per day, such as \"10%\""
            ))),
        }
    }
}

fn as_text<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(from)? {
        Value::String(text) => text,
        Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    })
}

fn deadline<'de, D: Deserializer<'de>>(from: D) -> Result<Option<WrittenTime>, D::Error> {
    let advise = |cause| D::Error::custom(format!("{cause}; write it like \"2026-10-24 20:00\""));
    WrittenTime::parse(&as_text(from)?).map(Some).map_err(advise)
}

fn time_zone<'de, D: Deserializer<'de>>(from: D) -> Result<Option<TimeZone>, D::Error> {
    let name = String::deserialize(from)?;
    TimeZone::get(&name.trim().replace(' ', "_")).map(Some).map_err(|_| {
        let known: Vec<String> = jiff::tz::db().available().map(|zone| zone.to_string()).collect();
        let city = format!("/{}", name.to_lowercase());
        let by_city = known.iter().map(String::as_str).find(|z| z.to_lowercase().ends_with(&city));
        let like = by_city.or_else(|| nearest(&name, known.iter().map(String::as_str)));
        let like = like.unwrap_or("Europe/London");
        D::Error::custom(format!("`{name}` is not an IANA time zone, such as \"{like}\""))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::input::TomlFile;

    #[test]
    fn a_deadline_may_be_bare_or_quoted() {
        let read =
            |text| TomlFile::new("a.toml", text).parse::<Policy>().unwrap().deadline.unwrap();
        assert_eq!(read("deadline = 2026-10-24T20:00:00"), read("deadline = '24 Oct 2026 8pm'"));
    }

    #[test]
    fn a_bad_value_gets_its_line() {
        for (line, cause) in [
            ("deadline = '03/04/2026'", "ambiguous"),
            ("time_zone = 'London'", "Europe/London"),
            ("late = 120", "percentage"),
            ("student_id = 'u[0-9'", "regular expression"),
        ] {
            let file = TomlFile::new("a.toml", format!("strict = true\n{line}"));
            let error = file.parse::<Policy>().unwrap_err();
            assert!(error.line == Some(2) && error.cause.contains(cause), "{error}");
        }
    }
}
