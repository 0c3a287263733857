mod logbook;

use botmark_sdk::prelude::*;
use logbook::Logbook;

/// Fills up at the entry, then follows the shortest path.
#[derive(Default)]
pub struct GreedyBot {
    logbook: Logbook,
    is_full: bool,
}

impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        let mut page = self.logbook.open(here);
        self.is_full |= here.resources() == MAX_RESOURCES || here.moves_made() > 20;
        let refill = self.logbook.start(here).filter(|_| !self.is_full).map(Move::To);
        let known = page.head_out().filter(|_| here.generation() >= 44);
        let choice = refill.or(known).unwrap_or_else(|| page.explore(here));
        here.write(&page);
        choice
    }
}
