//! The `[intake]` table of `assignment.toml`.

use std::path::PathBuf;

use jiff::tz::TimeZone;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use super::allowances::MOST_SLIP_DAYS;
use super::ids::IdPattern;
use super::route::Routes;
use crate::base::input::{InputError, TomlFile, WrittenTime, nearest, parse_number, whole};
use crate::results::{Period, Rate};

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
    /// Added to the deadline, and so to the end of each hour or day after it.
    #[serde(deserialize_with = "whole::<0, 10_080, _, _>")]
    pub(super) grace_minutes: u32,
    late_cap: Option<Spanned<Cap>>,
    pub(super) slip_days: SlipAllowance,
    pub route: Routes,
    /// The addresses and machines whose word is taken on when an e-mail first came.
    pub(super) forwarders: Vec<String>,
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
    Accept(Rate),
}

/// The most that late work can earn.
#[derive(Debug, Clone, Copy)]
struct Cap(f64);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SlipAllowance {
    Each(u32),
    /// Students have numbers of their own, which a kit does not hold.
    Listed,
}

impl Default for SlipAllowance {
    fn default() -> Self {
        Self::Each(0)
    }
}

impl SlipAllowance {
    /// How `slip_days` spells [`Self::Listed`].
    pub const LISTED: &str = "roster";

    /// Of a student who is not listed.
    pub(super) fn days(self) -> u32 {
        if let Self::Each(days) = self { days } else { 0 }
    }
}

impl Policy {
    pub(super) fn zone(&self) -> TimeZone {
        self.time_zone.clone().unwrap_or(TimeZone::UTC)
    }

    pub(super) fn cap(&self) -> Option<f64> {
        self.late_cap.as_ref().map(|cap| cap.get_ref().0)
    }

    /// Refuses settings that contradict each other. `toml` is what they were read from.
    pub fn check(&self, toml: &TomlFile) -> Result<(), InputError> {
        match (&self.late_cap, self.late) {
            (Some(cap), Late::Reject) => Err(toml.error(
                cap.span(),
                "`late_cap` is set, but late work is rejected",
                "write `late = \"accept\"` or a penalty in [intake], or remove `late_cap`",
            )),
            _ => Ok(()),
        }
    }
}

impl<'de> Deserialize<'de> for Late {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = as_text(from)?.trim().to_lowercase();
        let (number, period) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let percent = parse_number(number.trim_end_matches(['/', ' ']));
        let percent = percent.filter(|percent| (0.0..=100.0).contains(percent));
        let accept = |percent, per| Ok(Self::Accept(Rate { percent, per }));
        let mut words = Vec::from_iter(period.split_whitespace());
        words.retain(|word| !["per", "a", "an", "each"].contains(word));
        match (percent, &words[..]) {
            (_, ["reject" | "rejected"]) if number.is_empty() => Ok(Self::Reject),
            (_, ["accept" | "accepted"]) if number.is_empty() => accept(0.0, Period::Day),
            (Some(percent), ["day" | "daily"]) => accept(percent, Period::Day),
            (Some(percent), _) if period.is_empty() => accept(percent, Period::Day),
            (Some(percent), ["hour" | "hourly" | "h"]) => accept(percent, Period::Hour),
            _ => Err(D::Error::custom(format!(
                "`late` is `{text}`, but must be \"reject\", \"accept\" or the percentage lost, \
                 such as \"10% per day\" or \"2% per hour\""
            ))),
        }
    }
}

impl<'de> Deserialize<'de> for Cap {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = as_text(from)?;
        parse_number(&text).filter(|cap| (0.0..=100.0).contains(cap)).map(Self).ok_or_else(|| {
            D::Error::custom(format!("`late_cap` is `{text}`, but must be a mark from 0 to 100"))
        })
    }
}

impl<'de> Deserialize<'de> for SlipAllowance {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = as_text(from)?;
        match text.trim().parse() {
            Ok(days) if days <= MOST_SLIP_DAYS => Ok(Self::Each(days)),
            _ if text.eq_ignore_ascii_case(Self::LISTED) => Ok(Self::Listed),
            _ => Err(D::Error::custom(format!(
                "`slip_days` is `{text}`, but must be a whole number from 0 to {MOST_SLIP_DAYS}, \
                 or \"roster\""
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
            ("late = '5% per week'", "per hour"),
            ("late_cap = 140", "0 to 100"),
            ("slip_days = 1.5", "whole number"),
            ("grace_minutes = -5", "out of range"),
            ("route = ['email', 'pigeon']", "pigeon"),
            ("student_id = 'u[0-9'", "regular expression"),
        ] {
            let file = TomlFile::new("a.toml", format!("strict = true\n{line}"));
            let error = file.parse::<Policy>().unwrap_err();
            assert!(error.line == Some(2) && error.cause.contains(cause), "{error}");
        }
    }
}
