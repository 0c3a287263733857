//! A guess that exits have high ids.

use botmark_sdk::prelude::*;

/// Draws two neighbours and goes to the one with the higher id.
#[derive(Default)]
pub struct QuickBot;

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        if here.is_exit() {
            return Move::Leave;
        }
        let draw = || here.neighbours()[here.random_below(here.neighbours().len())];
        Move::To(draw().max(draw()))
    }
}
