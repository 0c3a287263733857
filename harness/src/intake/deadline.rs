//! How late a hand-in is, and what that costs.

use jiff::{Span, Timestamp};

use super::policy::Late;
use super::{Policy, Roster};

/// What the late policy makes of a hand-in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Timing {
    OnTime,
    Penalised { days: u32, percent: f64 },
    Refused { days: u32 },
}

impl Policy {
    /// The student's own deadline: an extension, or else the course's.
    pub fn deadline_for(&self, id: &str, roster: &Roster) -> Option<Timestamp> {
        let written = roster.extension(id).and_then(|e| e.deadline).or(self.deadline);
        written.map(|deadline| deadline.latest_in(&self.zone()))
    }

    /// Whether work handed in at `time` would be on time, penalised or refused.
    pub fn timing(&self, id: &str, roster: &Roster, time: Timestamp) -> Timing {
        let days = self.deadline_for(id, roster).map_or(0, |due| self.days_late(due, time));
        match self.late {
            _ if days == 0 => Timing::OnTime,
            Late::PercentPerDay(rate) if self.max_days_late.is_none_or(|most| days <= most) => {
                Timing::Penalised { days, percent: (rate * f64::from(days)).min(100.0) }
            }
            _ => Timing::Refused { days },
        }
    }

    /// Started days by the course's clocks, so one of them may last 23 or 25 hours.
    fn days_late(&self, due: Timestamp, time: Timestamp) -> u32 {
        let late_by = time.as_second() - due.as_second();
        let due = due.to_zoned_datetime(self.zone());
        let is_past = |days: u32| {
            let end = Span::new().try_days(days).and_then(|span| due.checked_add(span));
            end.is_ok_and(|end| time.as_second() > end.timestamp().as_second())
        };
        let mut days = u32::try_from(late_by / 86_400 - 1).unwrap_or(0);
        while is_past(days) {
            days += 1;
        }
        days
    }

    /// A time as the course's clocks showed it.
    pub fn local_time(&self, time: Timestamp) -> String {
        time.to_zoned_datetime(self.zone()).strftime("%Y-%m-%d %H:%M:%S %Z").to_string()
    }

    pub(super) fn rfc3339(&self, time: Timestamp) -> String {
        time.to_zoned_datetime(self.zone()).strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(due: &str, time: &str) -> Timing {
        let rules = "time_zone = 'Europe/London'\nlate = '10%'\nmax_days_late = 3";
        let policy: Policy = toml::from_str(&format!("deadline = '{due}'\n{rules}")).unwrap();
        policy.timing("a", &Roster::default(), time.parse().unwrap())
    }

    #[test]
    fn days_follow_the_clocks_when_they_change() {
        let late = |days| Timing::Penalised { days, percent: f64::from(days) * 10.0 };
        assert_eq!(timing("2026-10-24 20:00", "2026-10-24T19:00:00.9Z"), Timing::OnTime);
        assert_eq!(timing("2026-10-24 20:00", "2026-10-24T19:00:01Z"), late(1));
        assert_eq!(timing("2026-10-24 20:00", "2026-10-25T19:30:00Z"), late(1));
        assert_eq!(timing("2026-10-24 20:00", "2026-10-25T20:00:01Z"), late(2));
        assert_eq!(timing("2026-03-28 20:00", "2026-03-29T19:30:00Z"), late(2));
        assert_eq!(timing("2026-10-24 20:00", "2026-10-27T20:00:01Z"), Timing::Refused { days: 4 });
    }
}
