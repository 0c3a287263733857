//! Quick, by closing off the dead ends one generation at a time.

use botmark_sdk::prelude::*;

message! {
    /// What bots have chalked on a node.
    #[derive(Default)]
    struct Chalk {
        /// Neighbours that lead nowhere new.
        closed: Vec<NodeId>,
        /// The neighbour that the last bot left for.
        last_taken: Option<NodeId>,
    }
}

/// Follows the last bot's trail, and backs out of any dead end, closing it behind.
#[derive(Default)]
pub struct QuickBot {
    trail: Vec<NodeId>,
    dead_end: Option<NodeId>,
}

impl QuickBot {
    /// The way that the last bot went if it is still open, or else any open way.
    fn way_on(&self, here: &Visit, chalk: &Chalk) -> Option<NodeId> {
        let is_open = |way: &NodeId| {
            *way != here.node() && !chalk.closed.contains(way) && !self.trail.contains(way)
        };
        chalk.last_taken.filter(is_open).or(here.neighbours().iter().copied().find(is_open))
    }
}

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        if here.is_exit() {
            return Move::Leave;
        }
        let mut chalk: Chalk = here.read().unwrap_or_default();
        chalk.closed.extend(self.dead_end.take());
        chalk.last_taken = self.way_on(here, &chalk);
        here.write(&chalk);
        if let Some(next) = chalk.last_taken {
            self.trail.push(here.node());
            return Move::To(next);
        }
        self.dead_end = Some(here.node());
        // This assumes that every edge runs both ways.
        Move::To(self.trail.pop().unwrap_or(here.neighbours()[0]))
    }
}
