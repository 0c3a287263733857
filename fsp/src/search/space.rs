//! The breadth-first search of a [`Product`].

use super::moves::Moves;
use super::product::{ENDED, Product};
use super::{Extent, Store};
use crate::lts::{ERROR, Edge, Lts, Trace};
use crate::{Budget, Result};

/// How many moves are gathered before their targets are looked up together.
const BATCH: usize = 256;
const ANNOUNCE_EVERY: usize = 1 << 16;

/// The states of a product, nearest first, and what was seen on the way. It keeps no transitions.
pub struct Space<'p, const W: usize> {
    pub product: &'p Product<'p>,
    pub budget: &'p Budget,
    pub store: Store<W>,
    /// By state: the one that it was first reached from.
    parents: Vec<u32>,
    /// By state that has been expanded: its successor nearest the start, or `ERROR` if none.
    pub homeward: Vec<u32>,
    /// By action: whether it can happen.
    pub occurs: Vec<bool>,
    pub transitions: u64,
    pub deadlock: Option<u32>,
    /// A state, and its action that leads to ERROR.
    pub violation: Option<(u32, u32)>,
    end: Option<u32>,
}

impl<'p, const W: usize> Space<'p, W> {
    pub fn new(product: &'p Product, budget: &'p Budget) -> Self {
        Self {
            product,
            budget,
            store: Store::new([0; W]),
            parents: vec![0],
            homeward: Vec::new(),
            occurs: vec![false; product.labels.len()],
            transitions: 0,
            deadlock: None,
            violation: None,
            end: None,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.homeward.len() == self.store.len()
    }

    fn has_fault(&self) -> bool {
        self.deadlock.is_some() || self.violation.is_some()
    }

    pub fn bytes(&self) -> usize {
        self.store.bytes() + 8 * self.store.len()
    }

    /// Searches, and adds each state's transitions to `record` if there is one.
    pub fn explore(&mut self, extent: Extent, mut record: Option<&mut Lts>) -> Result<()> {
        let (mut moves, mut ends, mut row) = (Moves::<W>::default(), Vec::new(), Vec::new());
        let mut announced = 0;
        while !(self.is_complete() || (extent == Extent::FirstFault && self.has_fault())) {
            moves.truncate(0);
            ends.clear();
            for state in self.homeward.len()..self.store.len() {
                self.product.moves(&self.store.key(state as u32), &mut moves, self.budget)?;
                ends.push(moves.len());
                if moves.len().max(ends.len()) >= BATCH {
                    break;
                }
            }
            self.store.reserve(moves.len());
            self.store.warm(&moves.targets);
            let mut first = 0;
            for &last in &ends {
                self.expand(&moves, first..last, &mut row);
                first = last;
                if let Some(lts) = &mut record {
                    lts.push_state(&mut row, self.budget)?;
                }
            }
            self.budget.work(moves.len() + self.store.take_collisions())?;
            self.budget.states(self.store.len())?;
            self.budget.fits(self.bytes())?;
            if self.homeward.len() >= announced + ANNOUNCE_EVERY {
                announced = self.homeward.len();
                self.budget.announce(self.store.len());
            }
        }
        if let Some(lts) = record {
            lts.end = self.end;
        }
        Ok(())
    }

    /// Takes in the next state's moves, and leaves its transitions in `row`.
    #[inline]
    fn expand(&mut self, moves: &Moves<W>, own: std::ops::Range<usize>, row: &mut Vec<Edge>) {
        let state = self.homeward.len() as u32;
        let mut nearest = ERROR;
        row.clear();
        for (step, target) in moves.moves[own.clone()].iter().zip(&moves.targets[own]) {
            let mut to = ERROR;
            if step.fails {
                self.violation.get_or_insert((state, step.action));
            } else {
                to = self.store.insert(target);
            }
            if to != state {
                nearest = nearest.min(to);
            }
            self.occurs[step.action as usize] = true;
            row.push(Edge { action: self.product.shown[step.action as usize], to });
        }
        self.parents.resize(self.store.len(), state);
        if self.product.may_repeat {
            row.sort_unstable();
            row.dedup();
        }
        self.transitions += row.len() as u64;
        self.homeward.push(nearest);
        if row.is_empty() {
            let ended = self.store.key(state)[0] & ENDED != 0;
            if ended { &mut self.end } else { &mut self.deadlock }.get_or_insert(state);
        }
    }

    /// A shortest way to `state`. Its actions are worked out again, as they were not kept.
    pub fn trace_to(&self, mut state: u32) -> Result<Trace> {
        let (mut trace, mut moves) = (Vec::new(), Moves::<W>::default());
        while state != 0 {
            let (parent, key) = (self.parents[state as usize], self.store.key(state));
            moves.truncate(0);
            self.product.moves(&self.store.key(parent), &mut moves, self.budget)?;
            let mut steps = moves.moves.iter().zip(&moves.targets);
            if let Some((step, _)) = steps.find(|(step, target)| !step.fails && **target == key) {
                let label = &self.product.labels[step.action as usize];
                self.budget.keep(48 + label.len())?;
                trace.push(label.clone());
            }
            state = parent;
        }
        trace.reverse();
        Ok(trace)
    }
}
