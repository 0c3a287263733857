//! The broker's table in `assignment.toml`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::property::{Definition, PROPERTIES, Property};
use super::scenario::Level;
use crate::base::defaults::Defaults;
use crate::base::input::{percent, whole};

#[derive(Debug, Serialize, Deserialize)]
pub struct Settings {
    /// What a broker that ignores distrust can reach.
    #[serde(deserialize_with = "percent")]
    pub standard: f64,
    pub weights: BTreeMap<Property, Weight>,
    #[serde(deserialize_with = "whole::<0, 10, _, _>")]
    pub preemptions: usize,
    #[serde(deserialize_with = "whole::<0, 10, _, _>")]
    pub spurious_wakeups: u32,
    /// The most that the exhaustive search tries in one scenario.
    #[serde(deserialize_with = "whole::<1, 1_000_000, _, _>")]
    pub schedules: usize,
    #[serde(deserialize_with = "whole::<0, 1_000_000, _, _>")]
    pub random_schedules: usize,
    /// For one schedule.
    #[serde(deserialize_with = "whole::<100_000, 1_000_000_000, _, _>")]
    pub fuel: u64,
    #[serde(deserialize_with = "whole::<1_000_000, 10_000_000_000_000, _, _>")]
    pub total_fuel: u64,
    #[serde(deserialize_with = "whole::<2, 1024, _, _>")]
    pub memory_mib: usize,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Weight(#[serde(deserialize_with = "percent")] f64);

impl Default for Settings {
    fn default() -> Self {
        Defaults::untouched("broker")
    }
}

impl Settings {
    /// Why no mark could be made of these: the key, the cause and the fix.
    pub fn flaw(&self) -> Option<(&'static str, String, &'static str)> {
        if self.standard == 0.0 {
            let cause = "the standard level, on which the advanced one rests, carries no marks";
            return Some(("standard", cause.to_owned(), "set `standard` above 0"));
        }
        let is_hollow = |&level: &Level| self.marks(level) > 0.0 && self.total_weight(level) == 0.0;
        let level = [Level::Standard, Level::Advanced].into_iter().find(is_hollow)?;
        let cause = format!("every {level:?} property has weight 0").to_lowercase();
        let fix = "give one a weight, or set `standard` so that the level carries no marks";
        Some(("weights", cause, fix))
    }

    /// A level's marks, of 100.
    pub fn marks(&self, level: Level) -> f64 {
        if level == Level::Standard { self.standard } else { 100.0 - self.standard }
    }

    /// The marks, of 100, of a property whose level carries any.
    pub fn worth(&self, definition: &Definition) -> f64 {
        let level = definition.property.level();
        self.marks(level) * self.weight(definition) / self.total_weight(level)
    }

    /// The properties of the levels that carry marks.
    pub fn properties(&self) -> impl Iterator<Item = &'static Definition> {
        PROPERTIES.iter().filter(|it| self.marks(it.property.level()) > 0.0)
    }

    fn weight(&self, definition: &Definition) -> f64 {
        self.weights.get(&definition.property).map_or(0.0, |weight| weight.0)
    }

    fn total_weight(&self, level: Level) -> f64 {
        PROPERTIES.iter().filter(|it| it.property.level() == level).map(|it| self.weight(it)).sum()
    }
}
