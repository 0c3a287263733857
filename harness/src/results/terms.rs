//! The values in a course that decide marks.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::digest::Digest;

/// Of one exercise, or of something that bears on them all.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    /// Every setting, defaults included.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub settings: Map<String, Value>,
    /// The settings that are not at their defaults.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chosen: Vec<String>,
    /// What each file holds, by its path in the course.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub inputs: Map<String, Value>,
}

impl Terms {
    pub fn of_settings(settings: &impl Serialize, defaults: &toml::Table) -> Self {
        let (settings, defaults) = (object(settings), object(defaults));
        let is_chosen = |(key, value): &(&String, &Value)| {
            !defaults.get(*key).is_some_and(|default| is_same(default, value))
        };
        let chosen = settings.iter().filter(is_chosen).map(|(key, _)| key.clone()).collect();
        Self { settings, chosen, inputs: Map::new() }
    }

    #[must_use]
    pub fn with_inputs(self, inputs: impl IntoIterator<Item = (String, Value)>) -> Self {
        Self { inputs: inputs.into_iter().collect(), ..self }
    }

    /// With each input's hash in place of its contents, to be kept with every grading.
    pub fn abridged(&self) -> Self {
        let hash = |(path, value): (&String, _)| {
            (path.clone(), Digest::new("input").and_value(value).hex().into())
        };
        let (settings, chosen) = (self.settings.clone(), self.chosen.clone());
        Self { settings, chosen, inputs: self.inputs.iter().map(hash).collect() }
    }

    /// Each setting and file that differs. A setting that only one side's botmark knew differs only
    /// if it was chosen, since its default is what botmark did without it.
    pub fn differences(&self, later: &Self) -> Vec<String> {
        let setting = |key: &String| match (self.settings.get(key), later.settings.get(key)) {
            (Some(was), Some(is)) => (!is_same(was, is)).then(|| format!("`{key}` {was} -> {is}")),
            _ => [self, later]
                .iter()
                .any(|side| side.chosen.contains(key))
                .then(|| format!("`{key}`")),
        };
        let input = |path: &String| match (self.inputs.get(path), later.inputs.get(path)) {
            (Some(was), Some(is)) => (!is_same(was, is)).then(|| format!("{path} differs")),
            (Some(_), None) => Some(format!("{path} is gone")),
            (None, _) => Some(format!("{path} is new")),
        };
        let settings = keys(&self.settings, &later.settings).filter_map(setting);
        settings.chain(keys(&self.inputs, &later.inputs).filter_map(input)).collect()
    }
}

fn keys<'a>(
    first: &'a Map<String, Value>,
    second: &'a Map<String, Value>,
) -> impl Iterator<Item = &'a String> {
    first.keys().chain(second.keys().filter(|key| !first.contains_key(*key)))
}

fn object(settings: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(settings) {
        Ok(Value::Object(table)) => table,
        _ => unreachable!("settings are a table, and were read from UTF-8"),
    }
}

/// 50 is 50.0, and a table's order does not matter.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn terms(settings: Value, defaults: &str) -> Terms {
        Terms::of_settings(&settings, &defaults.parse().unwrap())
    }

    #[test]
    fn a_new_setting_differs_only_when_it_is_used() {
        let earlier = terms(json!({ "floor": 50.0 }), "floor = 50");
        let later =
            |trials| terms(json!({ "trials": trials, "floor": 50 }), "floor = 50\ntrials = 1");
        assert!(earlier.differences(&later(1)).is_empty());
        assert_eq!(earlier.differences(&later(2)), ["`trials`"]);
    }

    #[test]
    fn a_default_that_moved_differs() {
        let [earlier, later] =
            [5, 6].map(|n| terms(json!({ "moves": n }), &format!("moves = {n}")));
        assert_eq!(earlier.differences(&later), ["`moves` 5 -> 6"]);
    }
}
