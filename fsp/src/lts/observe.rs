//! Questions about all the runs of a transition system. Runs that reach ERROR end there.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;

use super::{ERROR, Edge, Lts, TAU, Trace};
use crate::search::Store;
use crate::{Budget, Extent, Result};

/// Takes an observer's state by number and an action to its next state, or `None` to object.
type Step<'a> = &'a mut dyn FnMut(u32, u32) -> Option<u32>;

impl Lts {
    /// Runs an observer beside every run. `step` gives its next state after a visible label, or
    /// `None` to object, which ends that run. It is called once for each pair that can occur.
    ///
    /// Gives a shortest run that ends in an objection, which is the fault that `extent` means.
    pub fn observe<S: Clone + Eq + Hash>(
        &self,
        start: S,
        step: impl FnMut(&S, &str) -> Option<S>,
        extent: Extent,
        budget: &Budget,
    ) -> Result<Option<Trace>> {
        self.observe_states(start, step, |_, _| true, extent, budget)
    }

    /// As [`observe`](Self::observe), but the observer also objects to reaching a state, given by
    /// its number, that `accepts` does not.
    pub fn observe_states<S: Clone + Eq + Hash>(
        &self,
        start: S,
        mut step: impl FnMut(&S, &str) -> Option<S>,
        accepts: impl Fn(&S, usize) -> bool,
        extent: Extent,
        budget: &Budget,
    ) -> Result<Option<Trace>> {
        let mut numbers = HashMap::from([(start.clone(), 0)]);
        let states = RefCell::new(vec![start]);
        let mut numbered = |state: u32, action: u32| {
            let mut states = states.borrow_mut();
            let next = step(&states[state as usize], &self.labels[action as usize])?;
            Some(*numbers.entry(next).or_insert_with_key(|next| {
                states.push(next.clone());
                states.len() as u32 - 1
            }))
        };
        let accepts = |own: u32, to: u32| accepts(&states.borrow()[own as usize], to as usize);
        self.first_objection(&mut numbered, accepts, extent, budget)
    }

    /// For each state, the union of `marks` over the labels that can still occur after it.
    pub fn marks_ahead(&self, marks: impl Fn(&str) -> u8, budget: &Budget) -> Result<Vec<u8>> {
        let marks = Vec::from_iter(self.labels.iter().map(|label| marks(label)));
        budget.fits(8 * self.transitions() + 5 * self.states())?;
        let mut ahead = vec![0; self.states()];
        let mut backwards = Vec::with_capacity(self.transitions());
        for state in self.state_ids() {
            budget.work(1 + self.edges(state).len())?;
            for &Edge { action, to } in self.edges(state) {
                ahead[state as usize] |= marks[action as usize];
                backwards.push((to, state));
            }
        }
        backwards.sort_unstable();
        // A state comes back only when it gains a mark, so at most eight times.
        let mut pending = Vec::from_iter(self.state_ids());
        while let Some(state) = pending.pop() {
            let (own, first) =
                (ahead[state as usize], backwards.partition_point(|it| it.0 < state));
            for &(_, from) in backwards[first..].iter().take_while(|it| it.0 == state) {
                budget.work(1)?;
                if own & !ahead[from as usize] != 0 {
                    ahead[from as usize] |= own;
                    pending.push(from);
                }
            }
        }
        Ok(ahead)
    }

    fn first_objection(
        &self,
        step: Step,
        accepts: impl Fn(u32, u32) -> bool,
        extent: Extent,
        budget: &Budget,
    ) -> Result<Option<Trace>> {
        let mut answers: Vec<Option<Option<u32>>> = Vec::new();
        let mut seen = Seen::new(self.states());
        let mut visits = vec![Visit { observer: 0, state: 0, from: 0, action: TAU }];
        let (mut objection, mut at) = (None, 0);
        while let Some(&Visit { observer, state, .. }) = visits.get(at)
            && (objection.is_none() || extent == Extent::Whole)
        {
            let row = observer as usize * self.labels.len();
            let needed = answers.len().max(row + self.labels.len());
            budget.fits(8 * needed + 16 * visits.len() + seen.others.bytes())?;
            budget.work(1 + self.edges(state).len() + seen.others.take_collisions())?;
            budget.work((needed - answers.len()) / 4)?;
            answers.resize(needed, None);
            for &Edge { action, to } in self.edges(state) {
                let next = match action {
                    TAU => Some(observer),
                    _ => *answers[row + action as usize]
                        .get_or_insert_with(|| step(observer, action)),
                };
                let visit =
                    Visit { observer: next.unwrap_or(0), state: to, from: at as u32, action };
                if next.is_none_or(|next| to != ERROR && !accepts(next, to)) {
                    objection.get_or_insert(visit);
                } else if to != ERROR && seen.insert(visit) {
                    visits.push(visit);
                }
            }
            at += 1;
        }
        Ok(objection.map(|last| {
            let before = |visit: &Visit| (visit.from != 0).then(|| visits[visit.from as usize]);
            let back = std::iter::successors(Some(last), before);
            let mut trace: Trace =
                back.map(|visit| self.labels[visit.action as usize].clone()).collect();
            trace.reverse();
            trace
        }))
    }
}

/// A state with the observer in one of its own, and the visit and action that led there.
#[derive(Clone, Copy)]
struct Visit {
    observer: u32,
    state: u32,
    from: u32,
    action: u32,
}

/// Most states are only ever met with the observer in one state, which needs no hashing.
struct Seen {
    first: Vec<u32>,
    others: Store<1>,
}

impl Seen {
    const NONE: u32 = u32::MAX;

    /// Holds the start.
    fn new(states: usize) -> Self {
        let mut first = vec![Self::NONE; states];
        first[0] = 0;
        Self { first, others: Store::new([0]) }
    }

    /// Whether it is new.
    fn insert(&mut self, Visit { observer, state, .. }: Visit) -> bool {
        let first = &mut self.first[state as usize];
        if *first == observer || *first == Self::NONE {
            return std::mem::replace(first, observer) == Self::NONE;
        }
        let known = self.others.len();
        self.others.reserve(1);
        self.others.insert(&[u64::from(observer) << 32 | u64::from(state)]) as usize == known
    }
}
