//! Greedy: map the maze in the early generations, then walk the richest route.

mod explorer;
mod knowledge;
mod search;

use botmark_sdk::prelude::*;

use explorer::Explorer;

/// Leaves with the highest level that the shared map allows.
#[derive(Default)]
pub struct GreedyBot {
    explorer: Explorer,
}

impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        self.explorer.turn(here, |exit| i64::from(exit.level))
    }
}
