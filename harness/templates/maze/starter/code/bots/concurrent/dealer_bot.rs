//! The Dealer exercise: get as much out of the maze as a family can.

use botmark_sdk::prelude::*;

/// Wanders and cooperates until the countdown, then leaves if it happens on an exit.
///
/// `Dealer` has more methods that you can fill in: `dealt`, `distrusts` and `born`.
#[derive(Default)]
pub struct DealerBot;

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        let ways_on = here.neighbours();
        if here.is_exit() && (here.countdown().is_some() || ways_on.is_empty()) {
            return Move::Leave;
        }
        Move::To(ways_on[here.random_below(ways_on.len())])
    }

    fn offer(&mut self, _deal: &Deal) -> Offer {
        Offer::Cooperate
    }
}
