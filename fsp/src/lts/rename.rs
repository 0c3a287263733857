//! Changing the labels of a transition system: prefixing, relabelling and hiding.

use std::collections::{BTreeSet, HashMap};

use super::alphabet::prefixes_of;
use super::{Alphabet, Edge, Lts, Prefixes, TAU, joined};
use crate::{Budget, Result};

/// Each old prefix, with the new ones that replace it.
#[derive(Default)]
pub struct Relabelling(HashMap<String, BTreeSet<String>>);

impl Relabelling {
    pub fn add(&mut self, old: String, new: String) {
        self.0.entry(old).or_default().insert(new);
    }

    /// The longest old prefix wins.
    fn apply(&self, label: &str, budget: &Budget) -> Result<Vec<String>> {
        match prefixes_of(label, budget)?.find_map(|old| self.0.get_key_value(old)) {
            Some((old, news)) => {
                let rest = label.get(old.len() + 1..).unwrap_or_default();
                news.iter().map(|new| joined(new, rest, budget)).collect()
            }
            None => Ok(vec![joined("", label, budget)?]),
        }
    }

    /// Whether two different `labels` would become the same.
    pub fn merges_any<'a>(
        &self,
        labels: impl Iterator<Item = &'a String>,
        budget: &Budget,
    ) -> Result<bool> {
        let mut origins = HashMap::new();
        for label in labels {
            for new in self.apply(label, budget)? {
                if *origins.entry(new).or_insert(label) != label {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// What `\` or `@` leaves visible.
pub struct Visibility {
    pub listed: Prefixes,
    pub listed_are_visible: bool,
}

impl Visibility {
    pub fn shows(&self, label: &str, budget: &Budget) -> Result<bool> {
        Ok(self.listed.covers(label, budget)? == self.listed_are_visible)
    }
}

impl Lts {
    /// Each transition once under each of the `prefixes`.
    pub(crate) fn prefixed(&self, prefixes: &[String], budget: &Budget) -> Result<Self> {
        self.renamed(budget, &|label| {
            let labels = prefixes.iter().map(|prefix| joined(prefix, label, budget));
            labels.collect::<Result<_>>().map(Some)
        })
    }

    pub(crate) fn relabelled(&self, relabelling: &Relabelling, budget: &Budget) -> Result<Self> {
        self.renamed(budget, &|label| relabelling.apply(label, budget).map(Some))
    }

    pub(crate) fn hidden(&self, visibility: &Visibility, budget: &Budget) -> Result<Self> {
        self.renamed(budget, &|label| {
            Ok(visibility.shows(label, budget)?.then(|| vec![label.to_owned()]))
        })
    }

    /// `rename` gives the labels that replace one, or `None` to make it silent.
    fn renamed(
        &self,
        budget: &Budget,
        rename: &dyn Fn(&str) -> Result<Option<Vec<String>>>,
    ) -> Result<Self> {
        budget.keep(256)?;
        let mut alphabet = Alphabet::default();
        let mut actions = vec![vec![TAU]];
        for label in self.alphabet() {
            actions.push(match rename(label)? {
                Some(labels) => labels.into_iter().map(|label| alphabet.action(label)).collect(),
                None => vec![TAU],
            });
        }
        let mut renamed = Self::over(alphabet.into_labels());
        let mut row = Vec::new();
        for state in self.state_ids() {
            for &Edge { action, to } in self.edges(state) {
                row.extend(actions[action as usize].iter().map(|&action| Edge { action, to }));
                budget.fits(8 * row.len())?;
            }
            renamed.push_state(&mut row, budget)?;
        }
        renamed.end = self.end;
        Ok(renamed)
    }
}
