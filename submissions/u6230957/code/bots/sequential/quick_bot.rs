//! Quick by routing tables.

mod prospects;

use botmark_sdk::prelude::*;

/// Values every ending alike, so that only the moves count.
#[derive(Default)]
pub struct QuickBot(prospects::Router);

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        self.0.route(here, |_| 1000)
    }
}
