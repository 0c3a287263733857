//! The subset construction.

use std::collections::HashMap;
use std::rc::Rc;

use super::{ERROR, Edge, Lts, TAU};
use crate::{Budget, Result};

impl Lts {
    /// A system with the same traces, no silent steps and one outcome for each action. It is
    /// minimised unless, as in LTSA, there was nothing to do.
    pub(crate) fn determinised(self, budget: &Budget) -> Result<Self> {
        if self.undetermined_action().is_none() {
            return Ok(self);
        }
        let mut seen = vec![false; self.states() + 1];
        let mut subsets = vec![self.closure(vec![0], &mut seen, budget)?];
        let mut numbers = HashMap::from([(Rc::clone(&subsets[0]), 0)]);
        let mut result = self.blank(budget)?;
        let mut row = Vec::new();
        while let Some(subset) = subsets.get(result.states()).cloned() {
            let members = subset.iter().filter(|&&state| state != ERROR);
            let edges = members.flat_map(|&state| self.edges(state));
            let mut edges: Vec<&Edge> = edges.filter(|edge| edge.action != TAU).collect();
            budget.work(subset.len() + 4 * edges.len())?;
            edges.sort_unstable();
            for run in edges.chunk_by(|a, b| a.action == b.action) {
                let next =
                    self.closure(run.iter().map(|edge| edge.to).collect(), &mut seen, budget)?;
                let to = match numbers.get(&next) {
                    _ if next.last() == Some(&ERROR) => ERROR,
                    Some(&known) => known,
                    None => {
                        budget.states(subsets.len() + 1)?;
                        budget.keep(96 + 4 * next.len())?;
                        numbers.insert(Rc::clone(&next), subsets.len() as u32);
                        subsets.push(next);
                        subsets.len() as u32 - 1
                    }
                };
                row.push(Edge { action: run[0].action, to });
            }
            if row.is_empty() && self.end.is_some_and(|end| subset.contains(&end)) {
                // A system has one END, so later ones are that one again.
                let own = result.states() as u32;
                let end = *result.end.get_or_insert(own);
                row.extend((end != own).then_some(Edge { action: TAU, to: end }));
            }
            result.push_state(&mut row, budget)?;
        }
        result.minimised(budget)
    }

    /// The `states` and all that they reach silently, sorted. `seen` is scratch space, all false,
    /// with a last place for ERROR.
    fn closure(
        &self,
        mut states: Vec<u32>,
        seen: &mut [bool],
        budget: &Budget,
    ) -> Result<Rc<[u32]>> {
        let place = |state: u32| (state as usize).min(self.states());
        let mut closure = Vec::new();
        while let Some(state) = states.pop() {
            budget.work(12)?;
            if !std::mem::replace(&mut seen[place(state)], true) {
                closure.push(state);
                if state != ERROR {
                    states.extend(self.edges_on(state, TAU).iter().map(|edge| edge.to));
                }
            }
        }
        closure.iter().for_each(|&state| seen[place(state)] = false);
        closure.sort_unstable();
        Ok(closure.into())
    }
}
