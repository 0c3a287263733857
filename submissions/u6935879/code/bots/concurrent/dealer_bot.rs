use botmark_sdk::prelude::*;

/// Forgives one defection, but not two in a row.
#[derive(Default)]
pub struct DealerBot {
    streak: u32,
}

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        if here.is_exit() && (here.countdown().is_some() || here.resources() > 85) {
            return Move::Leave;
        }
        if here.resources() > 55 {
            here.spawn(25, &[]).unwrap();
        }
        Move::To(here.neighbours()[here.random_below(here.neighbours().len())])
    }

    fn offer(&mut self, _deal: &Deal) -> Offer {
        if self.streak >= 2 { Offer::Defect } else { Offer::Cooperate }
    }

    fn dealt(&mut self, _deal: &Deal, theirs: Offer) {
        self.streak = if theirs == Offer::Defect { self.streak + 1 } else { 0 };
    }
}
