use botmark_sdk::prelude::*;

// always takes the first neighbour so the family bunches up, nice until it is nearly broke
#[derive(Default)]
pub struct DealerBot;

impl Dealer for DealerBot {
    fn choose(&mut self, v: &mut DealerVisit) -> Move {
        if v.resources() > 36 {
            let _ = v.spawn(18, &[]);
        }
        if v.resources() > 88 || v.countdown().is_some() {
            if v.is_exit() {
                return Move::Leave;
            } else {
                return Move::To(v.neighbours()[v.random_below(v.neighbours().len())]);
            }
        }
        Move::To(v.neighbours()[0])
    }

    fn offer(&mut self, d: &Deal) -> Offer {
        if d.resources() < 12 && !d.is_kin() { Offer::Defect } else { Offer::Cooperate }
    }
}
