//! How much of what is rare two programs share.

use std::collections::BTreeMap;

use rayon::prelude::*;

/// A hash of a short run of tokens or instructions, or of one case's outcome.
pub type Feature = u64;

/// One program's features of one kind.
pub struct Entry<'a> {
    /// Sorted and distinct.
    pub features: &'a [Feature],
    pub is_in_class: bool,
    /// An earlier entry has the same source. Copies must not make each other look ordinary.
    pub is_repeat: bool,
}

pub struct Index {
    /// Features that the same entries have are kept as one: their weight, and those entries.
    bundles: Vec<(f64, Vec<u32>)>,
    /// By entry, its bundles.
    bundles_of: Vec<Vec<u32>>,
    /// By entry, the weight of all its features.
    totals: Vec<f64>,
    /// What most of the class shares. Sorted.
    pub common: Vec<Feature>,
    /// Added to the smaller total, so that a little in common between short programs says little.
    doubt: f64,
}

impl Index {
    pub fn new(entries: &[Entry], doubt: f64) -> Self {
        let numbered = (0..).zip(entries);
        let mut all: Vec<(Feature, u32)> =
            numbered.flat_map(|(at, it)| it.features.iter().map(move |&f| (f, at))).collect();
        all.par_sort_unstable();
        // Three in a small class may well be a cluster of copies.
        let most = (entries.iter().filter(|entry| entry.is_in_class).count() / 2).max(3);
        let (mut totals, mut common) = (vec![0.0; entries.len()], Vec::new());
        let mut weights: BTreeMap<Vec<u32>, f64> = BTreeMap::new();
        for run in all.chunk_by(|a, b| a.0 == b.0) {
            let holders = || run.iter().map(|&(_, at)| &entries[at as usize]);
            if holders().filter(|entry| entry.is_in_class).count() > most {
                common.push(run[0].0);
                continue;
            }
            let others = holders().filter(|entry| !entry.is_repeat).count().max(2) - 1;
            let weight = (others as f64).sqrt().recip();
            run.iter().for_each(|&(_, at)| totals[at as usize] += weight);
            if run.len() > 1 {
                *weights.entry(run.iter().map(|&(_, at)| at).collect()).or_default() += weight;
            }
        }
        let bundles =
            Vec::from_iter(weights.into_iter().map(|(holders, weight)| (weight, holders)));
        let mut bundles_of = vec![Vec::new(); entries.len()];
        for (bundle, (_, holders)) in (0..).zip(&bundles) {
            holders.iter().for_each(|&at| bundles_of[at as usize].push(bundle));
        }
        Self { bundles, bundles_of, totals, common, doubt }
    }

    /// By entry, the weight that it shares with this one.
    pub fn shared_with(&self, entry: usize) -> Vec<f64> {
        let mut shared = vec![0.0; self.totals.len()];
        for &bundle in &self.bundles_of[entry] {
            let (weight, holders) = &self.bundles[bundle as usize];
            holders.iter().for_each(|&other| shared[other as usize] += weight);
        }
        shared
    }

    /// From 0 to 1. It is a share of the smaller program, so padding a copy hides nothing.
    pub fn score(&self, pair: [usize; 2], shared: f64) -> f64 {
        shared / (self.smaller_total(pair) + self.doubt)
    }

    pub fn smaller_total(&self, [a, b]: [usize; 2]) -> f64 {
        self.totals[a].min(self.totals[b])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_most_share_weighs_nothing_and_what_few_share_weighs_most() {
        let class: [&[Feature]; 6] = [&[1, 2, 3, 9], &[1, 2, 3], &[1, 2], &[1, 4], &[1, 5], &[6]];
        let entries = class.map(|features| Entry { features, is_in_class: true, is_repeat: false });
        let index = Index::new(&entries, 0.0);
        assert_eq!(index.common, [1]);
        let (shared, of_three) = (index.shared_with(0), 2f64.sqrt().recip());
        assert_eq!(shared[1..], [1.0 + of_three, of_three, 0.0, 0.0, 0.0]);
        assert_eq!(index.score([0, 1], shared[1]), 1.0);
    }
}
