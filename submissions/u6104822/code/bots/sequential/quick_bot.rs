//! The Quick exercise. The work is done in `scout` and `atlas`.

mod atlas;
mod scout;

use botmark_sdk::prelude::*;

/// Scouts the maze, then takes the shortest way out.
#[derive(Default)]
pub struct QuickBot {
    scout: scout::Scout,
}

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        self.scout.step(here, true)
    }
}
