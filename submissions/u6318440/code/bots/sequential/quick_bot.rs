mod logbook;

use botmark_sdk::prelude::*;
use logbook::Logbook;

/// Explores for 44 generations, then follows the shortest path, whatever it costs.
#[derive(Default)]
pub struct QuickBot {
    logbook: Logbook,
    warmed_up: u32,
}

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        let mut page = self.logbook.open(here);
        // Going back through the entry is the only way I found to last long enough to explore.
        if here.generation() < 44 && self.warmed_up < 8 {
            self.warmed_up += 1;
            if let Some(start) = self.logbook.start(here) {
                here.write(&page);
                return Move::To(start);
            }
        }
        let known = page.head_out().filter(|_| here.generation() >= 44);
        let choice = known.unwrap_or_else(|| page.explore(here));
        here.write(&page);
        choice
    }
}
