//! A primitive process while its states are still being named.

use crate::lts::{Alphabet, ERROR, Edge, Lts, TAU};
use crate::{Budget, Result};

/// Nodes are states, or aliases of other nodes.
pub struct Draft<'b> {
    budget: &'b Budget,
    pub alphabet: Alphabet,
    /// A state is its own alias.
    aliases: Vec<u32>,
    edges: Vec<Vec<Edge>>,
}

impl<'b> Draft<'b> {
    pub const STOP: u32 = 0;
    pub const END: u32 = 1;

    pub fn new(budget: &'b Budget) -> Self {
        let aliases = vec![Self::STOP, Self::END];
        Self { budget, alphabet: Alphabet::default(), aliases, edges: vec![Vec::new(); 2] }
    }

    pub fn node(&mut self) -> Result<u32> {
        // A definition and its body are a node each.
        self.budget.states(self.aliases.len() / 2)?;
        self.budget.keep(80)?;
        let node = self.aliases.len() as u32;
        self.aliases.push(node);
        self.edges.push(Vec::new());
        Ok(node)
    }

    pub fn alias(&mut self, node: u32, of: u32) {
        self.aliases[node as usize] = of;
    }

    pub fn edge(&mut self, from: u32, label: String, to: u32) {
        let action = self.alphabet.action(label);
        self.edges[from as usize].push(Edge { action, to });
    }

    /// Copies in `process`, whose END becomes the node `then`. Gives the copy's start.
    pub fn insert(&mut self, process: &Lts, end: u32, then: u32) -> Result<u32> {
        if end == 0 {
            return Ok(then);
        }
        self.budget.keep(process.bytes())?;
        let actions = self.alphabet.adopt(process);
        let first = self.aliases.len() as u32;
        for state in process.state_ids() {
            let node = self.node()?;
            self.edges[node as usize].extend(process.edges(state).iter().map(|edge| Edge {
                action: actions[edge.action as usize],
                to: if edge.to == ERROR { ERROR } else { first + edge.to },
            }));
        }
        self.alias(first + end, then);
        Ok(first)
    }

    /// Every state, reachable or not, and which of them `start` stands for.
    pub fn finish(mut self, start: u32) -> Result<(Lts, u32)> {
        self.resolve_aliases();
        let mut start = self.resolved(start);
        if start == ERROR {
            start = self.node()?;
            self.edges[start as usize].push(Edge { action: TAU, to: ERROR });
        }
        let mut lts = Lts::over(std::mem::take(&mut self.alphabet).into_labels());
        for mut row in std::mem::take(&mut self.edges) {
            row.iter_mut().for_each(|edge| edge.to = self.resolved(edge.to));
            lts.push_state(&mut row, self.budget)?;
        }
        lts.end = Some(Self::END);
        Ok((lts, start))
    }

    fn resolved(&self, node: u32) -> u32 {
        if node == ERROR { ERROR } else { self.aliases[node as usize] }
    }

    /// Points every alias straight at its state. A ring of aliases is one state with no way on.
    fn resolve_aliases(&mut self) {
        let mut chain = Vec::new();
        for first in 0..self.aliases.len() as u32 {
            let mut node = first;
            while self.resolved(node) != node {
                chain.push(node);
                // Posing as a state for now makes a ring stop here on its way round.
                node = std::mem::replace(&mut self.aliases[node as usize], node);
            }
            chain.drain(..).for_each(|alias| self.aliases[alias as usize] = node);
        }
    }
}
