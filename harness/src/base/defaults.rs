//! What a setting is when a course leaves it out. `defaults.toml` is the table.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

use super::input::{InputError, TomlFile};

static BY_FORMAT: LazyLock<Table> =
    LazyLock::new(|| include_str!("defaults.toml").parse().expect("the table is valid TOML"));

/// One format's defaults, by section.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Defaults(Table);

impl Defaults {
    /// The newest format of `assignment.toml`. Every one from 1 up to it is read.
    pub fn newest_format() -> u32 {
        BY_FORMAT.len() as u32
    }

    pub fn of_format(format: u32) -> Self {
        Self::from_changes(&BY_FORMAT, format)
    }

    fn from_changes(by_format: &Table, format: u32) -> Self {
        let changes = (1..=format).filter_map(|each| by_format.get(&each.to_string())?.as_table());
        let mut all = Table::new();
        changes.for_each(|change| overlay(&mut all, change));
        Self(all)
    }

    /// These, but with the value of `other` wherever it has one.
    #[must_use]
    pub fn overlaid(mut self, other: &Self) -> Self {
        overlay(&mut self.0, &other.0);
        self
    }

    /// Only these sections.
    pub fn only(&self, sections: &[&str]) -> Table {
        let wanted = self.0.iter().filter(|(name, _)| sections.contains(&name.as_str()));
        wanted.map(|(name, values)| (name.clone(), values.clone())).collect()
    }

    pub fn section(&self, name: &str) -> Table {
        self.0.get(name).and_then(Value::as_table).cloned().unwrap_or_default()
    }

    /// The settings of a course of format 1 that leaves the whole section out.
    pub fn untouched<T: DeserializeOwned>(section: &str) -> T {
        Self::of_format(1).section(section).try_into().expect("the table has every setting")
    }
}

/// A table that a person wrote in `file`, as a `T`, with `defaults` for the keys that they left out.
/// `taken` are as for [`TomlFile::convert`].
pub fn read_over<T: DeserializeOwned>(
    defaults: &Table,
    file: &TomlFile,
    written: Spanned<DeTable<'_>>,
    taken: &[&str],
) -> Result<T, InputError> {
    let (text, span) = (defaults.to_string(), written.span());
    let defaults = DeTable::parse(&text).expect("a table prints as TOML").into_inner();
    let mut table = written.into_inner();
    add_missing(&mut table, defaults, span.start);
    file.convert(Spanned::new(span, table), taken)
}

/// Keys match in any letter case. What is added counts as written at the byte `place`.
fn add_missing<'a>(written: &mut DeTable<'a>, defaults: DeTable<'a>, place: usize) {
    for (key, default) in defaults {
        let (key, default) = (key.into_inner(), default.into_inner());
        let found = written.iter_mut().find(|(own, _)| own.get_ref().eq_ignore_ascii_case(&key));
        match (found.map(|(_, value)| value.get_mut()), default) {
            (Some(DeValue::Table(own)), DeValue::Table(inner)) => add_missing(own, inner, place),
            (Some(_), _) => {}
            (None, default) => {
                written
                    .insert(Spanned::new(place..place, key), Spanned::new(place..place, default));
            }
        }
    }
}

fn overlay(under: &mut Table, over: &Table) {
    for (key, value) in over {
        match (under.get_mut(key), value) {
            (Some(Value::Table(under)), Value::Table(over)) => overlay(under, over),
            _ => drop(under.insert(key.clone(), value.clone())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_takes_what_it_does_not_list_from_the_one_before() {
        let table = "1.solo = { moves = 5, fuel = 9 }\n2.solo.moves = 6".parse().unwrap();
        let solo = |format| Defaults::from_changes(&table, format).section("solo");
        assert_eq!(solo(1), "moves = 5\nfuel = 9".parse().unwrap());
        assert_eq!(solo(2), "moves = 6\nfuel = 9".parse().unwrap());
    }
}
