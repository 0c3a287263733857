use botmark_sdk::prelude::*;

/// Cheats on every third deal, and has two children.
#[derive(Default)]
pub struct DealerBot {
    deals: u32,
}

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        if here.family_size() < 3 && here.resources() > 40 {
            let _ = here.spawn(20, &[]);
        }
        if here.is_exit() && here.countdown().is_some() {
            return Move::Leave;
        }
        Move::To(here.neighbours()[here.random_below(here.neighbours().len())])
    }

    fn offer(&mut self, _deal: &Deal) -> Offer {
        self.deals += 1;
        if self.deals % 3 == 0 { Offer::Defect } else { Offer::Cooperate }
    }
}
