use botmark_sdk::prelude::*;

/// Never cheats, and never meets a cheat twice.
#[derive(Default)]
pub struct DealerBot {
    blacklist: Vec<FamilyId>,
}

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        // The list is pooled at the nodes, so one victim warns the whole family.
        for family in here.read::<Vec<FamilyId>>().unwrap_or_default() {
            if !self.blacklist.contains(&family) {
                self.blacklist.push(family);
            }
        }
        here.write(&self.blacklist);
        if here.resources() >= 70 {
            here.spawn(35, &[]).ok();
        }
        if here.is_exit() && (here.countdown().is_some() || here.resources() == MAX_RESOURCES) {
            return Move::Leave;
        }
        Move::To(here.neighbours()[here.random_below(here.neighbours().len())])
    }

    fn offer(&mut self, _deal: &Deal) -> Offer {
        Offer::Cooperate
    }

    fn dealt(&mut self, deal: &Deal, theirs: Offer) {
        if theirs == Offer::Defect {
            self.blacklist.push(deal.partner_family());
        }
    }

    fn distrusts(&self) -> Vec<FamilyId> {
        self.blacklist.clone()
    }
}
