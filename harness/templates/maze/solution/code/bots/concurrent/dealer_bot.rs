//! Dealer: keep a full family trading beside an exit, and bank each member once it is rich.
//!
//! Levels are capped, so a rich bot earns nothing more. Its leaving makes room for a child.

use botmark_sdk::prelude::*;

/// A bot this rich would lose part of its next good deal to the cap.
const RICH: u8 = 85;

/// What a child starts with, and the least its parent keeps: enough to survive being cheated.
const STAKE: u8 = 10;

/// The family never shrinks below this by choice, so that its members have each other to meet.
const CORE_SIZE: u32 = 3;

message! {
    /// Left at a node for the family: the best known way from there to an exit.
    #[derive(Clone, Copy)]
    struct Signpost {
        /// How many moves away the exit is.
        distance: u8,
        /// The node to go to next. At an exit, it is where the family goes to deal.
        next: NodeId,
    }
}

/// Cooperates with everyone, but never deals again with a family that has cheated it.
#[derive(Default)]
pub struct DealerBot {
    /// The families that have defected against this bot or its ancestors.
    cheats: Vec<FamilyId>,
    /// The way out through the node that this bot has just come from, if it had a signpost.
    way_back: Option<Signpost>,
}

impl DealerBot {
    /// The signpost for this node, improved by what the bot saw at the previous one.
    fn update_signpost(&self, here: &Visit) -> Option<Signpost> {
        let posted = here.read::<Signpost>();
        let found = if here.is_exit() {
            here.neighbours().first().map(|&next| Signpost { distance: 0, next })
        } else {
            self.way_back.filter(|way| here.neighbours().contains(&way.next))
        };
        let is_shorter = |way: &Signpost| posted.is_none_or(|old| way.distance < old.distance);
        found.filter(is_shorter).inspect(|way| here.write(way)).or(posted)
    }

    /// Spawns as many children as the bot can afford, telling each whom to avoid.
    fn fill_family(&self, here: &DealerVisit) {
        let mut has_room = here.family_size() < here.family_limit();
        while has_room && here.resources() >= 2 * STAKE {
            has_room = here.spawn(STAKE, &self.cheats.to_bytes()).is_ok();
        }
    }
}

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        let signpost = self.update_signpost(here);
        self.fill_family(here);
        let can_retire = here.resources() >= RICH && here.family_size() > CORE_SIZE;
        let must_go = here.countdown().is_some() || here.neighbours().is_empty();
        if here.is_exit() && (can_retire || must_go) {
            return Move::Leave;
        }
        self.way_back = signpost
            .map(|way| Signpost { distance: way.distance.saturating_add(1), next: here.node() });
        let wander = || here.neighbours()[here.random_below(here.neighbours().len())];
        Move::To(signpost.map_or_else(wander, |way| way.next))
    }

    fn offer(&mut self, deal: &Deal) -> Offer {
        if self.cheats.contains(&deal.partner_family()) { Offer::Defect } else { Offer::Cooperate }
    }

    fn dealt(&mut self, deal: &Deal, theirs: Offer) {
        if theirs == Offer::Defect && !self.cheats.contains(&deal.partner_family()) {
            self.cheats.push(deal.partner_family());
        }
    }

    fn distrusts(&self) -> Vec<FamilyId> {
        self.cheats.clone()
    }

    fn born(&mut self, note: &[u8]) {
        self.cheats = Message::from_bytes(note).unwrap_or_default();
    }
}
