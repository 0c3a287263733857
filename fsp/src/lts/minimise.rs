//! Merging the states that no observer can tell apart (weak bisimulation).

use std::collections::HashMap;

use super::{ERROR, Edge, Lts, TAU};
use crate::{Budget, Result};

/// Stands in for an action that only END can do, which sets it apart from STOP.
const FINISH: u32 = u32::MAX;

/// A sorted set of `(action, class)` for each state, in one allocation.
struct Sets {
    starts: Vec<usize>,
    members: Vec<(u32, u32)>,
}

impl Sets {
    fn new() -> Self {
        Self { starts: vec![0], members: Vec::new() }
    }

    fn of(&self, state: u32) -> &[(u32, u32)] {
        match state {
            ERROR => &[(TAU, ERROR)],
            _ => &self.members[self.starts[state as usize]..self.starts[state as usize + 1]],
        }
    }

    fn push(&mut self, set: &mut Vec<(u32, u32)>, budget: &Budget) -> Result<()> {
        budget.work(2 + 2 * set.len())?;
        set.sort();
        set.dedup();
        self.members.append(set);
        self.starts.push(self.members.len());
        // Two of these are alive at once.
        budget.fits(2 * (8 * self.members.len() + 32 * self.starts.len()))
    }
}

impl Lts {
    /// The smallest system that is weakly bisimilar to this one.
    pub fn minimised(&self, budget: &Budget) -> Result<Self> {
        budget.fits(64 * self.states())?;
        let ring = self.silent_rings();
        let acyclic = self.quotient(&ring, budget)?;
        let (mut class, mut classes) = (vec![0; acyclic.states()], 1);
        loop {
            let abilities = acyclic.abilities(&class, budget)?;
            let mut numbers = HashMap::with_capacity(classes);
            for state in acyclic.state_ids() {
                let next = numbers.len() as u32;
                let own = &mut class[state as usize];
                *own = *numbers.entry((*own, abilities.of(state))).or_insert(next);
            }
            if numbers.len() == classes {
                break;
            }
            classes = numbers.len();
        }
        acyclic.quotient(&class, budget)?.reachable_from(class[ring[0] as usize], budget)
    }

    /// The classes that each state can reach by each action, with any silent steps around it.
    /// Silent steps must lead to lower states.
    fn abilities(&self, class: &[u32], budget: &Budget) -> Result<Sets> {
        let (mut silently, mut weakly, mut set) = (Sets::new(), Sets::new(), Vec::new());
        for state in self.state_ids() {
            set.push((TAU, class[state as usize]));
            for edge in self.edges_on(state, TAU) {
                set.extend(silently.of(edge.to));
                budget.fits(8 * set.len())?;
            }
            silently.push(&mut set, budget)?;
        }
        for state in self.state_ids() {
            set.push((TAU, class[state as usize]));
            if self.end == Some(state) {
                set.push((FINISH, 0));
            }
            for &Edge { action, to } in self.edges(state) {
                match action {
                    TAU => set.extend(weakly.of(to)),
                    _ => set.extend(silently.of(to).iter().map(|&(_, class)| (action, class))),
                }
                budget.fits(8 * set.len())?;
            }
            weakly.push(&mut set, budget)?;
        }
        Ok(weakly)
    }
}
