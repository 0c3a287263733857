//! Quick: map the maze in the early generations, then walk the shortest survivable route.

mod explorer;
mod knowledge;
mod search;

use botmark_sdk::prelude::*;

use explorer::Explorer;

/// Leaves in the fewest moves that the shared map allows.
#[derive(Default)]
pub struct QuickBot {
    explorer: Explorer,
}

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        self.explorer.turn(here, |exit| -i64::from(exit.moves))
    }
}
