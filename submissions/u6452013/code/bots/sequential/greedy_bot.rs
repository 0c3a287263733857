//! Depth-first search within one generation. It uses no messages.

use botmark_sdk::prelude::*;

/// The level at which the bot stops topping up.
const ENOUGH: u8 = 92;

/// Searches depth first, rocking between two nodes whenever that gains something.
#[derive(Default)]
pub struct GreedyBot {
    seen: Vec<NodeId>,
    stack: Vec<NodeId>,
    /// The last two nodes and the level at each, oldest first.
    recent: [Option<(NodeId, u8)>; 2],
}

impl GreedyBot {
    /// The previous node, if going there and back has just raised the level.
    fn profitable_return(&self, here: &Visit) -> Option<NodeId> {
        let [Some((_, earlier)), Some((previous, _))] = self.recent else { return None };
        let is_gaining = here.resources() > earlier && here.resources() < ENOUGH;
        (is_gaining && here.neighbours().contains(&previous)).then_some(previous)
    }

    /// A new neighbour if there is one, and otherwise one step back.
    fn search(&mut self, here: &Visit) -> NodeId {
        let ways = here.neighbours();
        let fresh: Vec<NodeId> =
            ways.iter().copied().filter(|way| !self.seen.contains(way)).collect();
        if fresh.is_empty() {
            let back = self.stack.pop().filter(|back| ways.contains(back));
            return back.unwrap_or(ways[here.random_below(ways.len())]);
        }
        self.stack.push(here.node());
        fresh[here.random_below(fresh.len())]
    }
}

impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        if here.is_exit() {
            return Move::Leave;
        }
        self.seen.push(here.node());
        let entry = self.seen[0];
        let refill = here.neighbours().contains(&entry) && here.resources() < 75;
        let next = self.profitable_return(here).or(refill.then_some(entry));
        self.recent = [self.recent[1], Some((here.node(), here.resources()))];
        Move::To(next.unwrap_or_else(|| self.search(here)))
    }
}
