//! A model's trials at every size, and the mark that they add up to.

use botmark_fsp::{Budget, Error, Limits, Model, Role};

use super::check::{Check, Earnings, Weights};
use super::event::{Action, Size};
use super::trial::{Failure, Sign, Trial};

/// For all the sizes of one composite together. Sound models reach about 450,000 states.
pub const LIMITS: Limits = Limits { states: 1_000_000, memory: 512 << 20, steps: 400_000_000 };
/// How many composites are tried when it is not clear which is the whole system.
const MOST_CANDIDATES: usize = 3;
/// What a check earns in a model that is right for only one number of bots or of nodes.
const AT_ITS_OWN_SIZE: f64 = 50.0;

/// The composites that may be the whole system, likeliest first.
pub fn candidates(model: &Model) -> Vec<&str> {
    let is_graph = |name: &&str| name.eq_ignore_ascii_case("graph");
    let roots = model.roots();
    if let Some(graph) = roots.iter().copied().rfind(is_graph) {
        return vec![graph];
    }
    // What uses `Graph` may be the whole system, or only a test of it.
    let graphs = model.names(Role::Composite).filter(is_graph);
    graphs.chain(roots.into_iter().rev()).take(MOST_CANDIDATES).collect()
}

pub struct Assessment {
    pub process: String,
    pub trials: Vec<Trial>,
    /// The sizes that could not be tried.
    pub too_large: Vec<(Size, Error)>,
    resizable: bool,
}

impl Assessment {
    /// Of the candidate that does best. `None` if there is no composite.
    pub fn best(model: &Model, weights: &Weights) -> Option<Self> {
        let merit = |it: &Self| it.attention().is_none().then(|| it.score(weights));
        let mut best: Option<Self> = None;
        for process in candidates(model) {
            let next = Self::of(model, process);
            if merit(&next) == Some(100.0) {
                return Some(next);
            }
            if best.as_ref().is_none_or(|best| merit(&next) > merit(best)) {
                best = Some(next);
            }
        }
        best
    }

    fn of(model: &Model, process: &str) -> Self {
        let resizable = is_resizable(model);
        let (mut trials, mut too_large) = (Vec::new(), Vec::new());
        let budget = Budget::new(LIMITS);
        for size in Size::all().filter(|_| resizable) {
            match Trial::run(model, process, size, &budget) {
                Ok(trial) => trials.push(trial),
                Err(error) => too_large.push((size, error)),
            }
        }
        Self { process: process.to_owned(), trials, too_large, resizable }
    }

    /// Why the checks cannot be trusted with this model.
    pub fn attention(&self) -> Option<String> {
        if !self.resizable {
            return Some(
                "the model lacks `const MaxBot` or `const MaxNode`, so it cannot be resized".into(),
            );
        }
        // A model that is wrong anyway is marked on what was seen. So is one that lacks only the
        // largest size, since every check applies at a smaller one too.
        if let Some((size, error)) = self.too_large.first()
            && *size != Size::LARGEST
            && Check::ALL.into_iter().all(|check| self.failure(check).is_none())
        {
            return Some(format!("the model is too large to check with {size}: {error}"));
        }
        let unknown =
            |action: &Action| self.trials.iter().all(|trial| !trial.recognised.contains(action));
        let word = Action::ALL.into_iter().find(unknown)?.word();
        Some(format!("`{}` has no label that can be read as `b[bot].{word}[node]`", self.process))
    }

    pub fn marked(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|trial| trial.size.is_marked())
    }

    /// At the smallest size.
    pub fn failure(&self, check: Check) -> Option<(&Trial, &Failure)> {
        self.marked().find_map(|trial| Some((trial, trial.failure(check)?)))
    }

    /// A check that applied at no size has not passed.
    pub fn passes(&self, check: Check) -> bool {
        self.failure(check).is_none()
            && self.marked().any(|trial| trial.verdicts.contains_key(&check))
    }

    /// What a check that passes earns, of 100, and why that is less. Bots with no nodes at all fail
    /// only pairing and deadlock, and a node that deals once fails little else.
    pub fn share(&self) -> (f64, Option<&'static str>) {
        let sign = self.failure(Check::Pairing).and_then(|(_, failure)| failure.sign);
        let stops_alone =
            |trial: &Trial| trial.size.nodes == 1 && trial.failure(Check::Deadlock).is_some();
        if !self.passes(Check::Pairing) {
            let pairs_somewhat = self.passes(Check::Deadlock) || sign == Some(Sign::HalfAnswers);
            (if pairs_somewhat { 50.0 } else { 25.0 }, Some("until pairing does"))
        } else if self.marked().any(stops_alone) {
            (50.0, Some("until a node can go on dealing"))
        } else {
            (100.0, None)
        }
    }

    /// What each of [`Check::ALL`] earns, of 100: the better of the two ways to mark it.
    pub fn earnings(&self, weights: &Weights) -> Earnings {
        let share = self.share().0;
        let at_every_size = Check::ALL.map(|check| if self.passes(check) { share } else { 0.0 });
        let at_its_own_size = Check::ALL
            .map(|check| if self.passes_at_its_own_size(check) { AT_ITS_OWN_SIZE } else { 0.0 });
        let is_better = weights.mean(at_its_own_size) > weights.mean(at_every_size);
        if is_better { at_its_own_size } else { at_every_size }
    }

    /// Whether the model has a range that ignores the constants, but is flawless at a size which
    /// suits that range and at which `check` applies.
    fn passes_at_its_own_size(&self, check: Check) -> bool {
        let mut failures = self.trials.iter().flat_map(Trial::failures);
        let is_flawless = |trial: &&Trial| trial.failures().next().is_none();
        failures.any(|failure| failure.sign == Some(Sign::FixedRange))
            && self.marked().filter(is_flawless).any(|trial| trial.verdicts.contains_key(&check))
    }

    pub fn score(&self, weights: &Weights) -> f64 {
        weights.mean(self.earnings(weights))
    }
}

pub fn is_resizable(model: &Model) -> bool {
    Size::CONSTANTS.iter().all(|wanted| model.names(Role::Const).any(|name| name == *wanted))
}
