use botmark_sdk::prelude::*;

/// Never goes straight back to where it came from.
#[derive(Default)]
pub struct GreedyBot {
    came_from: Option<NodeId>,
}

impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        if here.is_exit() {
            return Move::Leave;
        }
        let ways = here.neighbours();
        let mut next = ways[here.random_below(ways.len())];
        // Keep drawing until it is somewhere else.
        while Some(next) == self.came_from {
            next = ways[here.random_below(ways.len())];
        }
        self.came_from = Some(here.node());
        Move::To(next)
    }
}
