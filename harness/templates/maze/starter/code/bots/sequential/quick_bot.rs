//! The Quick exercise: leave each maze alive, in as few moves as possible.

use botmark_sdk::prelude::*;

/// Walks at random, and leaves at the first exit that it meets.
///
/// Each generation gets a new one, so its fields last for one walk. To pass something on, use
/// `here.write(..)` and `here.read()`.
#[derive(Default)]
pub struct QuickBot;

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        if here.is_exit() {
            return Move::Leave;
        }
        let ways_on = here.neighbours();
        Move::To(ways_on[here.random_below(ways_on.len())])
    }
}
