//! A dealer that is honest for most of the heat and cashes in on its good name at the end.

use botmark_sdk::prelude::*;

/// With fewer ticks than this to go, nobody has time to take revenge.
const ENDGAME: u32 = 35;

/// Gathers its family at the entry, where every arrival pays and strangers are common.
#[derive(Default)]
pub struct DealerBot {
    is_endgame: bool,
    grudges: Vec<FamilyId>,
    /// The nodes that the bot knows to be an entry or an exit.
    landmarks: Landmarks,
}

message! {
    /// Places worth going back to, passed on to children.
    #[derive(Default)]
    struct Landmarks {
        entry: Option<NodeId>,
        exit: Option<NodeId>,
    }
}

impl DealerBot {
    /// Steps towards the exit when it is time to go, and otherwise towards the entry.
    fn next_node(&self, here: &Visit, wants_out: bool) -> NodeId {
        let goal = if wants_out { self.landmarks.exit } else { self.landmarks.entry };
        let ways = here.neighbours();
        goal.filter(|node| ways.contains(node)).unwrap_or(ways[here.random_below(ways.len())])
    }
}

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        self.is_endgame = here.moves_left() < ENDGAME;
        if here.is_entry() {
            self.landmarks.entry = Some(here.node());
        }
        if here.is_exit() {
            self.landmarks.exit = Some(here.node());
        }
        if here.resources() > 30 {
            let _ = here.spawn(12, &self.landmarks.to_bytes());
        }
        let wants_out = here.countdown().is_some() || here.resources() > 90;
        if wants_out && here.is_exit() {
            return Move::Leave;
        }
        Move::To(self.next_node(here, wants_out))
    }

    fn offer(&mut self, deal: &Deal) -> Offer {
        let is_fair_game = self.is_endgame || self.grudges.contains(&deal.partner_family());
        if is_fair_game && !deal.is_kin() { Offer::Defect } else { Offer::Cooperate }
    }

    fn dealt(&mut self, deal: &Deal, theirs: Offer) {
        if theirs == Offer::Defect && !self.grudges.contains(&deal.partner_family()) {
            self.grudges.push(deal.partner_family());
        }
    }

    fn born(&mut self, note: &[u8]) {
        self.landmarks = Message::from_bytes(note).unwrap_or_default();
    }
}
