use botmark_sdk::prelude::*;

/// Cooperates with strangers about as often as strangers have cooperated with it.
#[derive(Default)]
pub struct DealerBot {
    deals: usize,
    cheated: usize,
}

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        if here.resources() > 60 && here.family_size() < 5 {
            let _ = here.spawn(20, &(self.deals, self.cheated).to_bytes());
        }
        if here.is_exit() && (here.countdown().is_some() || here.resources() > 95) {
            return Move::Leave;
        }
        Move::To(here.neighbours()[here.random_below(here.neighbours().len())])
    }

    fn offer(&mut self, deal: &Deal) -> Offer {
        if !deal.is_kin() && deal.random_below(self.deals + 1) < self.cheated {
            Offer::Defect
        } else {
            Offer::Cooperate
        }
    }

    fn dealt(&mut self, _deal: &Deal, theirs: Offer) {
        self.deals += 1;
        self.cheated += usize::from(theirs == Offer::Defect);
    }

    fn born(&mut self, note: &[u8]) {
        (self.deals, self.cheated) = Message::from_bytes(note).unwrap_or((0, 0));
    }
}
