//! What a grading was made with, and how that differs from another's.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Results, Rules};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub botmark: String,
    pub rustc: String,
    pub wasmtime: String,
    pub seed: u64,
    /// Hashes of `assignment.toml`, of each exercise's settings and inputs, and of [`Self::SHARED`].
    pub inputs: BTreeMap<String, String>,
}

impl Provenance {
    /// The inputs that bear on every exercise. No exercise's name has a space.
    pub const SHARED: [&'static str; 3] =
        ["the quality thresholds", "the starter", "the hand-in layout"];

    /// Each version that differs, as `old -> new`.
    pub fn other_tools(&self, later: &Self) -> Vec<String> {
        let tools = [
            ("botmark ", &self.botmark, &later.botmark),
            ("", &self.rustc, &later.rustc),
            ("wasmtime ", &self.wasmtime, &later.wasmtime),
        ];
        let changed = tools.into_iter().filter(|(_, old, new)| old != new);
        changed.map(|(tool, old, new)| format!("{tool}{old} -> {new}")).collect()
    }
}

impl Results {
    /// What differs in the course that could move a mark. Deadlines and comments are not part of it.
    pub fn other_terms(&self, later: &Self) -> Vec<String> {
        let (old, new) = (&self.provenance, &later.provenance);
        let mut terms = Vec::new();
        if old.seed != new.seed {
            terms.push(format!("the seed ({} -> {})", old.seed, new.seed));
        }
        terms.extend(self.other_shared_terms(later).map(str::to_owned));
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
            if (&was.kind, old.inputs.get(name)) != (&is.kind, new.inputs.get(name)) {
                terms.push(format!("the mazes, tests or settings of `{name}`"));
            }
            if was.weight != is.weight {
                terms.push(format!("the weight of `{name}` ({} -> {})", was.weight, is.weight));
            }
        }
        terms
    }

    /// Whether both make the same exercise mark of the same scores and sources.
    pub fn marks_like(&self, other: &Self) -> bool {
        self.other_shared_terms(other).next().is_none()
    }

    fn other_shared_terms(&self, other: &Self) -> impl Iterator<Item = &'static str> {
        let Rules { best, disagreement, .. } = self.rules;
        let rules =
            (self.rules != Rules { best, disagreement, ..other.rules }).then_some("[marking]");
        let differs = |input: &&str| {
            self.provenance.inputs.get(*input) != other.provenance.inputs.get(*input)
        };
        rules.into_iter().chain(Provenance::SHARED.into_iter().filter(differs))
    }
}
