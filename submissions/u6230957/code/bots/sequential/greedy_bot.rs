//! Greedy by routing tables.

mod prospects;

use botmark_sdk::prelude::*;

/// Values one level more than any detour.
#[derive(Default)]
pub struct GreedyBot(prospects::Router);

impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        self.0.route(here, |level| 300 * u16::from(level))
    }
}
