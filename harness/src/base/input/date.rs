//! Dates and times as people and gradebooks write them. What could mean two days is refused.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use regex::{Captures, Regex};

use super::sheet::key;

/// English, German, French, Spanish, Portuguese, Italian and Dutch, without accents.
const MONTHS: [&str; 12] = [
    "january januar janvier enero janeiro gennaio januari",
    "february februar fevrier febrero fevereiro febbraio februari",
    "march marz mars marzo marco maart",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dezembro dicembre",
];

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) (?:^|[t\s,])
        (?: (?<hour>[0-9]{1,2}) : (?<minute>[0-9]{2}) (?: : (?<second>[0-9]{2}) (?:[.,][0-9]+)? )?
            \s* (?: (?<half>[ap]) \.?m\.? )?
          | (?<bare_hour>[0-9]{1,2}) \s* (?<bare_half>[ap]) \.?m\.? )
        \s* (?:uhr|h)? (?<zone>[^0-9:].*)? $";
    Regex::new(pattern).expect("a valid pattern")
});

/// A date and time, which is local to the course unless it was written with an offset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WrittenTime {
    local: DateTime,
    offset: Option<Offset>,
}

impl WrittenTime {
    /// A date alone means the end of that day. The error is the cause, naming the text.
    pub fn parse(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        let clock = CLOCK.captures(&lower);
        let day = clock.as_ref().and_then(|c| c.get(0)).map_or(&lower[..], |c| &lower[..c.start()]);
        let fault = |why: &str| format!("`{text}` {why}");
        let date = date(day).map_err(fault)?;
        let Some(clock) = clock else {
            return Ok(Self { local: date.at(23, 59, 59, 0), offset: None });
        };
        let time = time(&clock).ok_or_else(|| fault("has no such time of day"))?;
        let zone = clock.name("zone").map(|zone| zone.as_str().trim()).filter(|z| !z.is_empty());
        let unknown = || fault("names a zone other than UTC or an offset such as +01:00");
        let offset = zone.map(|zone| offset(zone).ok_or_else(unknown)).transpose()?;
        Ok(Self { local: date.to_datetime(time), offset })
    }

    pub fn is_local(&self) -> bool {
        self.offset.is_none()
    }

    /// For a deadline: in the hour that clocks repeat, the second reading favours the student.
    pub fn latest_in(&self, zone: &TimeZone) -> Timestamp {
        self.zone_or(zone).to_ambiguous_timestamp(self.local).later().expect("a four-digit year")
    }

    /// For a hand-in: there the first reading favours the student.
    pub fn earliest_in(&self, zone: &TimeZone) -> Timestamp {
        self.zone_or(zone).to_ambiguous_timestamp(self.local).earlier().expect("a four-digit year")
    }

    fn zone_or(&self, zone: &TimeZone) -> TimeZone {
        self.offset.map_or_else(|| zone.clone(), TimeZone::fixed)
    }
}

fn date(text: &str) -> Result<Date, &'static str> {
    let unreadable = "is not a date with a day, a month and a four-digit year";
    let numbers: Vec<&str> =
        text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    // The last such word, since a weekday may look like a month: `mar.` is Tuesday in French.
    let named = text.rsplit(|c: char| !c.is_alphabetic()).find_map(month);
    let value = |digits: &str| digits.parse::<i8>().map_err(|_| unreadable);
    let (year, month, day) = match (named, &numbers[..]) {
        (Some(month), &[year, day] | &[day, year]) if year.len() == 4 => (year, month, value(day)?),
        (None, &[all]) if all.len() == 8 => (&all[..4], value(&all[4..6])?, value(&all[6..])?),
        (None, &[year, month, day]) if year.len() == 4 => (year, value(month)?, value(day)?),
        (None, &[first, second, year]) if year.len() == 4 => {
            match (value(first)?, value(second)?) {
                (a, b) if a != b && a.max(b) <= 12 => {
                    return Err("is ambiguous: it could have the day or the month first");
                }
                (a, b) => (year, a.min(b), a.max(b)),
            }
        }
        _ => return Err(unreadable),
    };
    let year = year.parse().ok().filter(|year| (1970..3000).contains(year)).ok_or(unreadable)?;
    Date::new(year, month, day).map_err(|_| "is not a day of the calendar")
}

fn month(word: &str) -> Option<i8> {
    let word = key(word);
    let starts = |names: &str| word.len() >= 3 && names.split(' ').any(|n| n.starts_with(&word));
    (1..).zip(MONTHS).find(|(_, names)| starts(names)).map(|(number, _)| number)
}

fn time(clock: &Captures<'_>) -> Option<Time> {
    let number = |name: &str| clock.name(name).and_then(|part| part.as_str().parse::<i8>().ok());
    let hour = number("hour").or(number("bare_hour"))?;
    let (minute, second) = (number("minute").unwrap_or(0), number("second").unwrap_or(0));
    let hour = match clock.name("half").or(clock.name("bare_half")).map(|half| half.as_str()) {
        Some(_) if hour > 12 => return None,
        Some(half) => hour % 12 + if half == "p" { 12 } else { 0 },
        None if (hour, minute, second) == (24, 0, 0) => return Time::new(23, 59, 59, 0).ok(),
        None => hour,
    };
    Time::new(hour, minute, second, 0).ok()
}

fn offset(zone: &str) -> Option<Offset> {
    let rest = ["utc", "gmt", "z"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone);
    if rest.is_empty() {
        return Some(Offset::UTC);
    }
    let sign = if rest.starts_with('-') { -1 } else { 1 };
    let digits = rest.strip_prefix(['+', '-'])?.replace(':', "");
    let number = i32::from(digits.parse::<u16>().ok()?);
    let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
    Offset::from_seconds(sign * minutes * 60).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_london(text: &str) -> Result<String, String> {
        let london = TimeZone::get("Europe/London").unwrap();
        WrittenTime::parse(text).map(|time| time.latest_in(&london).to_string())
    }

    #[test]
    fn every_clear_spelling_gives_the_same_instant() {
        for text in [
            "2026-10-24 20:00",
            "2026-10-24T20:00:00",
            "2026-10-24T19:00:00.000Z",
            "2026-10-24 21:00:00 +0200",
            "2026-10-24T12:00-07:00",
            "24/10/2026 20:00",
            "10/24/2026 8:00 PM",
            "24.10.2026 20:00 Uhr",
            "Saturday, 24 October 2026, 8:00\u{202f}PM",
            "Oct 24th, 2026 at 8pm",
            "samedi 24 octobre 2026, 20:00",
        ] {
            assert_eq!(in_london(text).as_deref(), Ok("2026-10-24T19:00:00Z"), "{text}");
        }
        assert_eq!(in_london("2026-12-01").as_deref(), Ok("2026-12-01T23:59:59Z"));
    }

    #[test]
    fn nothing_is_guessed() {
        assert!(in_london("03/04/2026 12:00").unwrap_err().contains("ambiguous"));
        for text in ["24/10/26", "46319", "2026-02-30", "2026-10-24 25:00", "2026-10-24 8:00 CST"] {
            assert!(in_london(text).is_err(), "{text}");
        }
    }
}
