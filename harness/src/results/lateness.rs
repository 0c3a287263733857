//! How late work was, and which of the course's rules that met.

use serde::{Deserialize, Serialize};

use crate::base::arithmetic::{counted, figure};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lateness {
    /// After the student's own deadline.
    pub seconds: u64,
    pub grace_minutes: u32,
    /// How many of the days were paid for in slip days.
    pub slip_days: u32,
    /// What the rest cost.
    pub charge: Option<Charge>,
    /// The most that the work can earn.
    pub cap: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Charge {
    pub rate: Rate,
    /// Hours or days, as the rate has it.
    pub begun: u32,
}

/// The share of its mark that late work loses for each period begun.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    pub percent: f64,
    pub per: Period,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Period {
    Hour,
    Day,
}

/// A student's slip days, after this assignment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlipDays {
    pub used: u32,
    pub left: u32,
}

impl Lateness {
    /// Such as `3 hours 5 minutes late`.
    pub fn extent(&self) -> String {
        // Where clocks go back, the first day has 25 hours.
        let days = Some(self.seconds / 86_400).filter(|days| *days > 1).unwrap_or(0);
        let rest = self.seconds - days * 86_400;
        let parts = [
            (days, "day"),
            (rest / 3600, "hour"),
            (rest / 60 % 60, "minute"),
            (rest % 60, "second"),
        ];
        let parts = parts.iter().filter(|part| part.0 > 0).map(|(count, of)| counted(count, of));
        format!("{} late", Vec::from_iter(parts).join(" "))
    }

    pub fn penalty_percent(&self) -> f64 {
        self.charge.map_or(0.0, |it| (it.rate.percent * f64::from(it.begun)).min(100.0))
    }

    /// What it meant for work that was accepted, such as `spends 1 slip day`.
    pub fn effects(&self) -> String {
        let grace = || counted(self.grace_minutes, "minute");
        if self.seconds <= u64::from(self.grace_minutes) * 60 {
            return format!("is within the grace of {}", grace());
        }
        let mut effects = Vec::new();
        if self.slip_days > 0 {
            effects.push(format!("spends {}", counted(self.slip_days, "slip day")));
        }
        effects.extend(self.charge.map(|Charge { rate, begun }| {
            let (lost, each) = (figure(self.penalty_percent()), figure(rate.percent));
            format!("loses {lost}% ({} begun, at {each}% each)", counted(begun, rate.per.name()))
        }));
        effects.extend(self.cap.map(|cap| format!("can earn at most {}", figure(cap))));
        let effects =
            if effects.is_empty() { "costs nothing".into() } else { effects.join(" and ") };
        match self.grace_minutes {
            0 => effects,
            _ => format!("{effects}, after a grace of {}", grace()),
        }
    }
}

impl Period {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hour => "hour",
            Self::Day => "day",
        }
    }
}
