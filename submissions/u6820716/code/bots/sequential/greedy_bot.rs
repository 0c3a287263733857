use botmark_sdk::prelude::*;

/// Avoids the nodes that it has already been to.
#[derive(Default)]
pub struct GreedyBot {
    visited: Vec<NodeId>,
}

impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        if here.is_exit() && here.resources() > 50 {
            return Move::Leave;
        }
        let mut visited = self.visited;
        visited.push(here.node());
        for next in here.neighbours() {
            if !visited.contains(next) {
                return Move::To(*next);
            }
        }
        Move::To(here.neighbours()[0])
    }
}
