use botmark_sdk::prelude::*;

/// Only ever steps onto new nodes, so its path has no loops.
#[derive(Default)]
pub struct QuickBot {
    path: Vec<NodeId>,
}

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        if here.is_exit() {
            return Move::Leave;
        }
        self.path.push(here.node());
        let start = here.random_below(here.neighbours().len());
        let (before, after) = here.neighbours().split_at(start);
        let fresh = after.iter().chain(before).find(|node| !self.path.contains(node));
        Move::To(*fresh.expect("there is always somewhere new"))
    }
}
