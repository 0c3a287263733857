//! Labels: joining them, numbering them, and matching them by prefix.

use std::collections::{HashMap, HashSet};

use super::{Lts, TAU};
use crate::{Budget, Result, limits};

/// `stem.rest`, of which either may be empty. Every label is made here, and so is paid for.
pub fn joined(stem: &str, rest: &str, budget: &Budget) -> Result<String> {
    let dot = if stem.is_empty() || rest.is_empty() { "" } else { "." };
    let length = stem.len() + dot.len() + rest.len();
    limits::within(length, limits::NAME, "letters in one label")?;
    budget.keep(64 + length)?;
    Ok([stem, dot, rest].concat())
}

/// The label, then each shorter prefix of it that ends at a dot. Pays for hashing them all.
pub fn prefixes_of<'l>(
    label: &'l str,
    budget: &Budget,
) -> Result<impl Iterator<Item = &'l str> + use<'l>> {
    let prefixes = std::iter::successors(Some(label), |label| Some(label.rsplit_once('.')?.0));
    budget.work(prefixes.clone().map(|prefix| 2 + prefix.len() / 16).sum())?;
    Ok(prefixes)
}

/// Numbers labels from 1, in the order it meets them.
#[derive(Default)]
pub struct Alphabet(HashMap<String, u32>);

impl Alphabet {
    pub fn action(&mut self, label: String) -> u32 {
        let next = self.0.len() as u32 + 1;
        *self.0.entry(label).or_insert(next)
    }

    /// Takes in the labels of `lts`, and gives the number here of each of its actions.
    pub fn adopt(&mut self, lts: &Lts) -> Vec<u32> {
        let visible = lts.alphabet().iter().map(|label| self.action(label.clone()));
        [TAU].into_iter().chain(visible).collect()
    }

    pub fn into_labels(self) -> Vec<String> {
        let mut labels = vec![String::new(); self.0.len() + 1];
        labels[TAU as usize] = "tau".to_owned();
        for (label, action) in self.0 {
            labels[action as usize] = label;
        }
        labels
    }
}

/// A set in which `a` also covers `a.b`, but not `ab`.
pub struct Prefixes(HashSet<String>);

impl Prefixes {
    pub fn new(members: Vec<String>) -> Self {
        Self(members.into_iter().collect())
    }

    pub fn covers(&self, label: &str, budget: &Budget) -> Result<bool> {
        Ok(prefixes_of(label, budget)?.any(|prefix| self.0.contains(prefix)))
    }
}
