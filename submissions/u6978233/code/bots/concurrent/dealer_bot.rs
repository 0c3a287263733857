//! A lone, honest trader.

use botmark_sdk::prelude::*;

/// Always cooperates, never spawns, and leaves when it can hold no more.
#[derive(Default)]
pub struct DealerBot;

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        let is_done = here.resources() == MAX_RESOURCES || here.countdown().is_some();
        if here.is_exit() && is_done {
            return Move::Leave;
        }
        Move::To(here.neighbours()[here.random_below(here.neighbours().len())])
    }

    fn offer(&mut self, _deal: &Deal) -> Offer {
        Offer::Cooperate
    }
}
