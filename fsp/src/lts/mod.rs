//! Labelled transition systems with all their transitions stored, and the operations on them.

mod alphabet;
mod determinise;
mod export;
mod minimise;
mod observe;
mod rename;
mod silent;

use std::ops::Range;

pub(crate) use alphabet::{Alphabet, Prefixes, joined};
pub(crate) use rename::{Relabelling, Visibility};

use crate::{Budget, Result, limits};

/// Actions in the order they happen, from the start state.
pub type Trace = Vec<String>;

/// The silent action.
pub(crate) const TAU: u32 = 0;
/// The target of a transition that breaks a property. It is not counted as a state.
pub(crate) const ERROR: u32 = u32::MAX;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub action: u32,
    pub to: u32,
}

/// State 0 is the start.
#[derive(Debug, Clone)]
pub struct Lts {
    /// By action, so `tau` is first.
    pub(crate) labels: Vec<String>,
    /// State `s` has `edges[rows[s]..rows[s + 1]]`, sorted and distinct.
    rows: Vec<u32>,
    edges: Vec<Edge>,
    pub(crate) end: Option<u32>,
}

impl Lts {
    pub fn states(&self) -> usize {
        self.rows.len() - 1
    }

    pub fn transitions(&self) -> usize {
        self.edges.len()
    }

    /// The visible labels, whether or not they can occur.
    pub fn alphabet(&self) -> &[String] {
        &self.labels[1..]
    }

    /// The visible labels that some transition has.
    pub fn occurring(&self) -> Vec<&str> {
        let mut occurs = vec![false; self.labels.len()];
        self.edges.iter().for_each(|edge| occurs[edge.action as usize] = true);
        let labels = self.labels.iter().zip(occurs).skip(1);
        labels.filter(|(_, occurs)| *occurs).map(|(label, _)| label.as_str()).collect()
    }

    /// With no states yet.
    pub(crate) fn over(labels: Vec<String>) -> Self {
        Self { labels, rows: vec![0], edges: Vec::new(), end: None }
    }

    /// With this one's labels, and no states yet.
    fn blank(&self, budget: &Budget) -> Result<Self> {
        budget.keep(self.label_bytes())?;
        Ok(Self::over(self.labels.clone()))
    }

    /// Adds a state with these transitions, and empties `row` for the next.
    pub(crate) fn push_state(&mut self, row: &mut Vec<Edge>, budget: &Budget) -> Result<()> {
        budget.work(1 + row.len())?;
        row.sort_unstable();
        row.dedup();
        budget.keep(4 + 8 * row.len())?;
        limits::within(self.edges.len() + row.len(), u32::MAX as usize, "transitions to store")?;
        self.edges.append(row);
        self.rows.push(self.edges.len() as u32);
        Ok(())
    }

    pub(crate) fn state_ids(&self) -> Range<u32> {
        0..self.states() as u32
    }

    pub(crate) fn edges(&self, state: u32) -> &[Edge] {
        let state = state as usize;
        &self.edges[self.rows[state] as usize..self.rows[state + 1] as usize]
    }

    pub(crate) fn edges_on(&self, state: u32, action: u32) -> &[Edge] {
        let row = self.edges(state);
        let rest = &row[row.partition_point(|edge| edge.action < action)..];
        &rest[..rest.partition_point(|edge| edge.action == action)]
    }

    pub(crate) fn label_bytes(&self) -> usize {
        self.labels.iter().map(|label| 48 + label.len()).sum()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.label_bytes() + 4 * self.rows.len() + 8 * self.edges.len()
    }

    /// The part that `start` can reach, numbered breadth first. The alphabet stays.
    pub(crate) fn reachable_from(&self, start: u32, budget: &Budget) -> Result<Self> {
        let mut kept = self.blank(budget)?;
        let mut numbers = vec![None; self.states()];
        numbers[start as usize] = Some(0);
        let (mut order, mut row) = (vec![start], Vec::new());
        while let Some(&state) = order.get(kept.states()) {
            for &Edge { action, mut to } in self.edges(state) {
                if to != ERROR {
                    to = *numbers[to as usize].get_or_insert_with(|| {
                        order.push(to);
                        order.len() as u32 - 1
                    });
                }
                row.push(Edge { action, to });
            }
            kept.push_state(&mut row, budget)?;
        }
        kept.end = self.end.and_then(|end| numbers[end as usize]);
        Ok(kept)
    }

    /// `tau` if it occurs, or a label that has two outcomes in one state.
    pub(crate) fn undetermined_action(&self) -> Option<&str> {
        let mut runs =
            self.state_ids().flat_map(|s| self.edges(s).chunk_by(|a, b| a.action == b.action));
        let run = runs.find(|run| run.len() > 1 || run[0].action == TAU)?;
        Some(&self.labels[run[0].action as usize])
    }

    /// As a property: whatever a state does not allow leads to ERROR.
    pub(crate) fn completed(&self, budget: &Budget) -> Result<Self> {
        let mut completed = self.blank(budget)?;
        let mut row = Vec::new();
        for state in self.state_ids() {
            for action in 1..self.labels.len() as u32 {
                let allowed = self.edges_on(state, action).first();
                row.push(allowed.copied().unwrap_or(Edge { action, to: ERROR }));
            }
            completed.push_state(&mut row, budget)?;
        }
        Ok(completed)
    }
}
