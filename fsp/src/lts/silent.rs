//! The structure of a transition system's silent steps.

use super::{ERROR, Edge, Lts, TAU};
use crate::{Budget, Result};

impl Lts {
    /// Gives each state the number of the set of states that it can reach silently and be reached
    /// from. A silent step never leads to a higher number. This is Tarjan's algorithm.
    pub(super) fn silent_rings(&self) -> Vec<u32> {
        const NONE: u32 = u32::MAX;
        let mut ring = vec![NONE; self.states()];
        let mut place = vec![NONE; self.states()];
        let (mut rings, mut open) = (0, Vec::new());
        for root in self.state_ids() {
            let mut path = Vec::new();
            let mut entering = (place[root as usize] == NONE).then_some(root);
            loop {
                if let Some(state) = entering.take() {
                    place[state as usize] = open.len() as u32;
                    path.push((state, open.len() as u32, self.edges_on(state, TAU).iter()));
                    open.push(state);
                }
                let Some((state, low, steps)) = path.last_mut() else { break };
                match steps.next().map(|edge| edge.to) {
                    Some(to) if to == ERROR || ring[to as usize] != NONE => {}
                    Some(to) if place[to as usize] == NONE => entering = Some(to),
                    Some(to) => *low = place[to as usize].min(*low),
                    None => {
                        let (state, low) = (*state, *low);
                        path.pop();
                        if low == place[state as usize] {
                            open.drain(low as usize..)
                                .for_each(|state| ring[state as usize] = rings);
                            rings += 1;
                        } else if let Some((_, parent_low, _)) = path.last_mut() {
                            *parent_low = low.min(*parent_low);
                        }
                    }
                }
            }
        }
        ring
    }

    /// One state for each class, with the transitions between them but no silent self-loops.
    pub(super) fn quotient(&self, class: &[u32], budget: &Budget) -> Result<Self> {
        let mut states: Vec<u32> = self.state_ids().collect();
        states.sort_by_key(|&state| class[state as usize]);
        let mut merged = self.blank(budget)?;
        let mut row = Vec::new();
        for members in states.chunk_by(|&a, &b| class[a as usize] == class[b as usize]) {
            let own = merged.states() as u32;
            for &Edge { action, to } in members.iter().flat_map(|&state| self.edges(state)) {
                let to = if to == ERROR { ERROR } else { class[to as usize] };
                if (action, to) != (TAU, own) {
                    row.push(Edge { action, to });
                }
            }
            merged.push_state(&mut row, budget)?;
        }
        merged.end = self.end.map(|end| class[end as usize]);
        Ok(merged)
    }

    /// Bypasses the states that have only silent steps, as LTSA does before it minimises a
    /// composite. Traces are kept, though the moment of a choice is not.
    pub(crate) fn without_silent_choices(mut self, budget: &Budget) -> Result<Self> {
        loop {
            self = self.quotient(&self.state_ids().collect::<Vec<_>>(), budget)?;
            let is_silent = |state: u32| {
                state != 0
                    && state != ERROR
                    && self.edges(state).last().is_some_and(|last| last.action == TAU)
            };
            let mut bypassed = self.blank(budget)?;
            let mut row = Vec::new();
            for state in self.state_ids() {
                for &Edge { action, to } in self.edges(state) {
                    if is_silent(to) && !is_silent(state) {
                        row.extend(self.edges(to).iter().map(|next| Edge { action, to: next.to }));
                        budget.fits(8 * row.len())?;
                    } else {
                        row.push(Edge { action, to });
                    }
                }
                bypassed.push_state(&mut row, budget)?;
            }
            bypassed.end = self.end;
            let smaller = bypassed.reachable_from(0, budget)?;
            if smaller.states() == self.states() {
                return Ok(smaller);
            }
            self = smaller;
        }
    }
}
