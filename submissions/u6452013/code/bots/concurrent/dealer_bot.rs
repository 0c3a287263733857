//! Win-stay, lose-shift.

use botmark_sdk::prelude::*;

/// Keeps its offer after a deal that paid, and switches after one that did not.
#[derive(Default)]
pub struct DealerBot {
    is_cheating: bool,
}

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        if here.is_exit() && here.countdown().is_some() {
            return Move::Leave;
        }
        if here.resources() >= 50 {
            let _ = here.spawn(25, &[]);
        }
        Move::To(here.neighbours()[here.random_below(here.neighbours().len())])
    }

    fn offer(&mut self, _deal: &Deal) -> Offer {
        if self.is_cheating { Offer::Defect } else { Offer::Cooperate }
    }

    fn dealt(&mut self, _deal: &Deal, theirs: Offer) {
        self.is_cheating ^= theirs == Offer::Defect;
    }
}
