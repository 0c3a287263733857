//! What a grading was made with, and how that differs from another's.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Results, Rules, Terms};

/// How many differences are named in one of a course's terms.
const MOST_NAMED: usize = 3;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub botmark: String,
    pub rustc: String,
    pub wasmtime: String,
    /// The hash of the SDK's text, which 0.1.0 did not record.
    #[serde(default)]
    pub sdk: Option<String>,
    /// The version of the interface between guests and the sandbox.
    #[serde(default = "first_abi")]
    pub abi: u32,
    pub seed: u64,
    /// Hashes of `assignment.toml`, of each exercise's settings and inputs, and of [`Self::SHARED`].
    /// They are compared only with results from 0.1.0, which have no `terms`.
    pub inputs: BTreeMap<String, String>,
    /// By exercise, and under the names of [`Self::SHARED`].
    #[serde(default)]
    pub terms: BTreeMap<String, Terms>,
}

fn first_abi() -> u32 {
    1
}

impl Provenance {
    pub const THRESHOLDS: &str = "the quality thresholds";
    pub const STARTER: &str = "the starter";
    pub const LAYOUT: &str = "the hand-in layout";
    /// The terms that bear on every exercise. No exercise's name has a space.
    pub const SHARED: [&str; 3] = [Self::THRESHOLDS, Self::STARTER, Self::LAYOUT];

    /// Each version that differs, as `old -> new`.
    pub fn other_tools(&self, later: &Self) -> Vec<String> {
        let short = |hash: &String| format!("{hash:.8}");
        let sdks = self.sdk.as_ref().map(short).zip(later.sdk.as_ref().map(short));
        let (old_sdk, new_sdk) = sdks.unwrap_or_default();
        let tools = [
            ("botmark ", &self.botmark, &later.botmark),
            ("", &self.rustc, &later.rustc),
            ("wasmtime ", &self.wasmtime, &later.wasmtime),
            ("SDK ", &old_sdk, &new_sdk),
        ];
        let changed = tools.into_iter().filter(|(_, old, new)| old != new);
        changed.map(|(tool, old, new)| format!("{tool}{old} -> {new}")).collect()
    }

    /// If the terms under `name` differ, the differences that can be named.
    pub fn changes_in(&self, later: &Self, name: &str) -> Option<Vec<String>> {
        if self.terms.is_empty() || later.terms.is_empty() {
            return (self.inputs.get(name) != later.inputs.get(name)).then(Vec::new);
        }
        changes_in(&self.terms, &later.terms, name)
    }
}

/// The differences under `name`, if there are any.
pub fn changes_in(
    earlier: &BTreeMap<String, Terms>,
    later: &BTreeMap<String, Terms>,
    name: &str,
) -> Option<Vec<String>> {
    let none = Terms::default();
    let [was, is] = [earlier, later].map(|terms| terms.get(name).unwrap_or(&none));
    Some(was.differences(is)).filter(|differences| !differences.is_empty())
}

impl Results {
    /// What differs in the course that could move a mark. Deadlines and comments are not part of it.
    pub fn other_terms(&self, later: &Self) -> Vec<String> {
        self.other_terms_by(later, |name| self.provenance.changes_in(&later.provenance, name))
    }

    /// [`Self::other_terms`], with `changes_in` to compare each exercise's and the shared ones.
    pub fn other_terms_by(
        &self,
        later: &Self,
        changes_in: impl Fn(&str) -> Option<Vec<String>>,
    ) -> Vec<String> {
        let (old, new) = (&self.provenance, &later.provenance);
        let mut terms = Vec::new();
        if old.seed != new.seed {
            terms.push(format!("the seed ({} -> {})", old.seed, new.seed));
        }
        if !self.has_rules_of(later) {
            terms.push("[marking]".to_owned());
        }
        for name in Provenance::SHARED {
            terms.extend(changes_in(name).map(|changes| with_details(name, changes)));
        }
        if self.rules.best != later.rules.best {
            terms.push("`best` in [marking]".to_owned());
        }
        let all = self.exercises.iter().chain(&later.exercises);
        for name in all.map(|exercise| &exercise.name).collect::<BTreeSet<_>>() {
            let both = [self, later]
                .map(|results| results.exercises.iter().find(|each| each.name == *name));
            let [Some(was), Some(is)] = both else {
                terms.push(format!("whether there is an exercise `{name}`"));
                continue;
            };
            let other_kind =
                (was.kind != is.kind).then(|| vec![format!("`kind` {} -> {}", was.kind, is.kind)]);
            if let Some(changes) = other_kind.or_else(|| changes_in(name)) {
                let term = format!("the mazes, tests or settings of `{name}`");
                terms.push(with_details(&term, changes));
            }
            if was.weight != is.weight {
                terms.push(format!("the weight of `{name}` ({} -> {})", was.weight, is.weight));
            }
            if was.required != is.required {
                terms.push(format!("whether `{name}` is required"));
            }
            if was.quality != is.quality {
                terms.push(format!("quality's share of `{name}`"));
            }
        }
        terms
    }

    /// Whether both make the same exercise mark of the same scores and sources.
    pub fn marks_like(&self, other: &Self) -> bool {
        let is_same = |name| self.provenance.changes_in(&other.provenance, name).is_none();
        self.has_rules_of(other) && Provenance::SHARED.into_iter().all(is_same)
    }

    fn has_rules_of(&self, other: &Self) -> bool {
        let Rules { best, disagreement, .. } = self.rules;
        self.rules == Rules { best, disagreement, ..other.rules }
    }
}

fn with_details(term: &str, mut changes: Vec<String>) -> String {
    if changes.len() > MOST_NAMED {
        let rest = changes.split_off(MOST_NAMED);
        changes.push(format!("and {} more", rest.len()));
    }
    if changes.is_empty() { term.to_owned() } else { format!("{term} ({})", changes.join(", ")) }
}
