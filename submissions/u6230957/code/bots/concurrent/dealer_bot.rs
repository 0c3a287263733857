//! A clan: it cooperates with its own, cheats everyone else, and travels by one set of arrows.

use botmark_sdk::prelude::*;

/// Follows the arrow that the first member left at each node.
#[derive(Default)]
pub struct DealerBot;

/// The family's arrow here. It is redrawn now and then, in case the loop has no exit on it.
fn arrow(here: &DealerVisit) -> NodeId {
    let keeps_course = here.countdown().is_none() && here.random_below(12) > 0;
    here.read().filter(|_| keeps_course).unwrap_or_else(|| {
        let next = here.neighbours()[here.random_below(here.neighbours().len())];
        here.write(&next);
        next
    })
}

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        let is_full = here.resources() > 94 && here.family_size() > 4;
        if here.is_exit() && (is_full || here.countdown().is_some()) {
            return Move::Leave;
        }
        if here.resources() > 30 {
            // A full family refuses, which is fine.
            let _ = here.spawn(here.resources() / 2, &[]);
        }
        Move::To(arrow(here))
    }

    fn offer(&mut self, deal: &Deal) -> Offer {
        if deal.is_kin() { Offer::Cooperate } else { Offer::Defect }
    }
}
