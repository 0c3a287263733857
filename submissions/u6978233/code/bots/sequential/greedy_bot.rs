//! A random walk that is choosy about when to leave.

use botmark_sdk::prelude::*;

/// The level worth leaving with on the first move; the bot asks one less after each move.
const AMBITION: u32 = 60;

/// Wanders, and lowers its hopes as time goes by.
#[derive(Default)]
pub struct GreedyBot;

impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        let is_content = u32::from(here.resources()) + here.moves_made() >= AMBITION;
        if here.is_exit() && (is_content || here.neighbours().is_empty()) {
            return Move::Leave;
        }
        Move::To(here.neighbours()[here.random_below(here.neighbours().len())])
    }
}
