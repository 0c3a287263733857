//! Tit for tat, in a family that keeps close to an exit.

use botmark_sdk::prelude::*;

/// A member banks its level from here up.
const BANK_AT: u8 = 90;

/// Answers each family with whatever that family did last.
#[derive(Default)]
pub struct DealerBot {
    /// The families whose last offer to this bot was a defection.
    owed: Vec<FamilyId>,
    /// The last exit that this bot stood on.
    exit: Option<NodeId>,
}

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        if here.resources() > 40 && here.spawn(15, &self.exit.to_bytes()).is_ok() {
            println!("the family is now {} strong", here.family_size());
        }
        if here.is_exit() {
            self.exit = Some(here.node());
            if here.countdown().is_some() || (here.resources() >= BANK_AT && here.family_size() > 2)
            {
                return Move::Leave;
            }
        }
        let anywhere = here.neighbours()[here.random_below(here.neighbours().len())];
        Move::To(self.exit.filter(|exit| here.neighbours().contains(exit)).unwrap_or(anywhere))
    }

    fn offer(&mut self, deal: &Deal) -> Offer {
        if self.owed.contains(&deal.partner_family()) { Offer::Defect } else { Offer::Cooperate }
    }

    fn dealt(&mut self, deal: &Deal, theirs: Offer) {
        self.owed.retain(|&family| family != deal.partner_family());
        if theirs == Offer::Defect {
            self.owed.push(deal.partner_family());
        }
    }

    fn born(&mut self, note: &[u8]) {
        self.exit = Message::from_bytes(note).flatten();
    }
}
