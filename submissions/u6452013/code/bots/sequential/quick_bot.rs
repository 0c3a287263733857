//! Depth-first search within one generation. It uses no messages.

use botmark_sdk::prelude::*;

/// Always prefers a node that it has not stood on.
#[derive(Default)]
pub struct QuickBot {
    seen: Vec<NodeId>,
}

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        if here.is_exit() {
            return Move::Leave;
        }
        self.seen.push(here.node());
        // Never seen sorts first, then whatever was seen longest ago.
        let last_seen = |way: &&NodeId| {
            (self.seen.iter().rposition(|node| node == *way), here.random_below(100))
        };
        here.neighbours().iter().min_by_key(last_seen).map_or(Move::Leave, |&way| Move::To(way))
    }
}
