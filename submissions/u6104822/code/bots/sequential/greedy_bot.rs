//! The Greedy exercise. The work is done in `scout` and `atlas`.

mod atlas;
mod scout;

use botmark_sdk::prelude::*;

/// Scouts the maze, then takes the richest way out.
#[derive(Default)]
pub struct GreedyBot {
    scout: scout::Scout,
}

impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        self.scout.step(here, false)
    }
}
