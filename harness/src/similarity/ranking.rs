//! One exercise's pairs, from the most unusual down.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::authors::Role;
use super::index::{Entry, Feature, Index};
use super::profile::Profile;
use crate::marking::percentile;

/// `docs/similarity.md` has what was measured at these values.
const FLAGGED_FROM: f64 = 0.43;
const SOURCE_DOUBT: f64 = 30.0;
const COMPILED_DOUBT: f64 = 100.0;
const BEHAVIOUR_DOUBT: f64 = 3.0;
/// Two honest programs can play alike, so behaviour closes at most this share of the gap to 1.
const BEHAVIOUR_SHARE: f64 = 0.15;
/// With fewer runs of its own than this, a program could not be told from chance.
const SHORTEST: usize = 40;
/// The pairs kept for each program, and of those that are not flagged, for the exercise.
const PARTNERS: usize = 25;
const MOST_UNFLAGGED: usize = 5000;

/// Two profiles, by their places. The first is in the class.
#[derive(Clone, Copy)]
pub struct Scored {
    pub pair: [usize; 2],
    pub score: f64,
    pub is_flagged: bool,
    pub source: f64,
    pub compiled: f64,
    pub behaviour: f64,
    /// Of the shorter program's source, and of its compiled code, how much is in the other.
    pub shares: [f64; 2],
    /// One is a solution, and the other is the same but for names and comments.
    pub is_verbatim: bool,
}

pub struct Ranking {
    pub pairs: Vec<Scored>,
    pub too_short: Vec<usize>,
    /// The runs of source that most of the class shares. Sorted.
    pub common: Vec<Feature>,
    /// The share of source in a middling pair of classmates, if there are enough to say.
    pub usual_share: Option<f64>,
}

/// `wanted` is listed whatever its score.
pub fn rank(profiles: &[Profile], roles: &[Role], wanted: Option<[usize; 2]>) -> Ranking {
    let mut firsts: BTreeMap<&[Feature], usize> = BTreeMap::new();
    let first_with = |(at, profile)| *firsts.entry(source_of(profile)).or_insert(at);
    let firsts = Vec::from_iter(profiles.iter().enumerate().map(first_with));
    let index = |features: fn(&Profile) -> &[Feature], doubt| {
        let entry = |at: usize| Entry {
            features: features(&profiles[at]),
            is_in_class: roles[at] == Role::Class,
            is_repeat: firsts[at] != at,
        };
        Index::new(&Vec::from_iter((0..profiles.len()).map(entry)), doubt)
    };
    let indexes = [
        index(source_of, SOURCE_DOUBT),
        index(|it| &it.compiled, COMPILED_DOUBT),
        index(|it| &it.behaviour, BEHAVIOUR_DOUBT),
    ];
    let common = &indexes[0].common;
    let is_short = |profile: &Profile| {
        profile.source.iter().filter(|it| common.binary_search(it).is_err()).count() < SHORTEST
    };
    let is_short = Vec::from_iter(profiles.iter().map(is_short));

    let partners = |a: usize| {
        let shared = indexes.each_ref().map(|index| index.shared_with(a));
        let score = |b: usize| {
            let [source, compiled, behaviour] =
                [0, 1, 2].map(|it| indexes[it].score([a, b], shared[it][b]));
            // What was given is compiled in among the student's own code, and cannot be taken out.
            let compiled = compiled * profiles[a].own_share.min(profiles[b].own_share);
            let code = source.max(compiled);
            // Even if most of the class has it, as after a leak.
            let is_verbatim = firsts[a] == firsts[b]
                && matches!(roles[b], Role::Solution | Role::Template)
                && profiles[a].source.len() >= SHORTEST;
            let score =
                if is_verbatim { 1.0 } else { code + (1.0 - code) * BEHAVIOUR_SHARE * behaviour };
            let is_flagged = is_verbatim || (score >= FLAGGED_FROM && !is_short[a] && !is_short[b]);
            let shares =
                [0, 1].map(|it| shared[it][b] / indexes[it].smaller_total([a, b]).max(1.0));
            let pair = [a.min(b), a.max(b)];
            Scored { pair, score, is_flagged, source, compiled, behaviour, shares, is_verbatim }
        };
        let mut scored = Vec::from_iter((0..profiles.len()).filter(|&b| b != a).map(score));
        let classmates = scored.iter().filter(|it| roles[it.pair[1]] == Role::Class);
        let usual = percentile(classmates.map(|it| it.shares[0]).collect(), 50.0);
        let asked = scored.iter().find(|it| Some(it.pair) == wanted).copied();
        if scored.len() > PARTNERS {
            scored.select_nth_unstable_by(PARTNERS, order);
            scored.truncate(PARTNERS);
            scored.shrink_to_fit();
        }
        scored.extend(asked);
        (scored, usual)
    };
    let class = Vec::from_iter((0..profiles.len()).filter(|&at| roles[at] == Role::Class));
    let (pairs, usual): (Vec<Vec<Scored>>, Vec<f64>) =
        class.par_iter().map(|&a| partners(a)).unzip();
    let usual_share = (class.len() > 3).then(|| percentile(usual, 50.0));
    let mut pairs = Vec::from_iter(pairs.into_iter().flatten());
    pairs.sort_by(order);
    let (mut seen, mut unflagged) = (BTreeSet::new(), 0);
    pairs.retain(|it| {
        let is_new = seen.insert(it.pair);
        unflagged += usize::from(is_new && !it.is_flagged);
        is_new && (unflagged <= MOST_UNFLAGGED || Some(it.pair) == wanted)
    });
    let is_verbatim =
        BTreeSet::from_iter(pairs.iter().filter(|it| it.is_verbatim).map(|it| it.pair[0]));
    let too_short =
        class.into_iter().filter(|at| is_short[*at] && !is_verbatim.contains(at)).collect();
    let [source, ..] = indexes;
    Ranking { pairs, too_short, common: source.common, usual_share }
}

fn source_of(profile: &Profile) -> &[Feature] {
    &profile.source
}

fn order(a: &Scored, b: &Scored) -> std::cmp::Ordering {
    b.is_flagged.cmp(&a.is_flagged).then(b.score.total_cmp(&a.score)).then(a.pair.cmp(&b.pair))
}

impl Ranking {
    /// The sets of three or more that flagged pairs join, the largest first.
    pub fn clusters(&self) -> Vec<BTreeSet<usize>> {
        let mut neighbours: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for [a, b] in self.pairs.iter().filter(|it| it.is_flagged).map(|it| it.pair) {
            neighbours.entry(a).or_default().push(b);
            neighbours.entry(b).or_default().push(a);
        }
        let mut clusters = Vec::new();
        while let Some((first, mut waiting)) = neighbours.pop_first() {
            let mut cluster = BTreeSet::from([first]);
            while let Some(next) = waiting.pop() {
                cluster.insert(next);
                waiting.extend(neighbours.remove(&next).unwrap_or_default());
            }
            clusters.extend((cluster.len() > 2).then_some(cluster));
        }
        clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
        clusters
    }
}
