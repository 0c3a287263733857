//! The Greedy exercise: leave each maze with as high a level as possible.

use botmark_sdk::prelude::*;

/// Walks at random, and leaves at the first exit that it meets.
///
/// Each generation gets a new one, so its fields last for one walk. To pass something on, use
/// `here.write(..)` and `here.read()`.
#[derive(Default)]
pub struct GreedyBot;

impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        if here.is_exit() {
            return Move::Leave;
        }
        let ways_on = here.neighbours();
        Move::To(ways_on[here.random_below(ways_on.len())])
    }
}
