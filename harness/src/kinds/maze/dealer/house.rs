//! The five house families. They know only what a student's bot could: what each member has seen,
//! and what its parent's note told it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use botmark_sdk::wire::{Decision, Meeting, Sight, Standing};
use botmark_sdk::{BotId, FamilyId, Message, Move, NodeId, Offer};

use super::family::Family;
use crate::kinds::maze::turn_state::TurnState;
use crate::sandbox::Halt;

const SPAWN_AT: u8 = 60;
const RETIRE_AT: u8 = 90;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum House {
    Saint,
    Satan,
    Erratic,
    TitForTat,
    Grudger,
}

impl House {
    pub const ALL: [Self; 5] =
        [Self::Saint, Self::Satan, Self::Erratic, Self::TitForTat, Self::Grudger];

    pub fn name(self) -> &'static str {
        match self {
            Self::Saint => "saint",
            Self::Satan => "satan",
            Self::Erratic => "erratic",
            Self::TitForTat => "tit-for-tat",
            Self::Grudger => "grudger",
        }
    }

    pub fn family(self) -> impl Family {
        Household { house: self, members: BTreeMap::new() }
    }
}

botmark_sdk::message! {
    #[derive(Default)]
    struct Memory {
        /// Whether each node visited is an exit, and its neighbours.
        map: BTreeMap<NodeId, (bool, Vec<NodeId>)>,
        /// Families whose last offer to this bot was to defect.
        cheats: BTreeSet<FamilyId>,
    }
}

impl Memory {
    /// The first step towards the nearest node that is `wanted`, judged by what is known of it.
    fn towards(&self, from: &Sight, wanted: impl Fn(Option<bool>) -> bool) -> Option<NodeId> {
        let mut queue: VecDeque<_> = from.neighbours.iter().map(|&first| (first, first)).collect();
        let mut seen = BTreeSet::from([from.node]);
        while let Some((first, node)) = queue.pop_front() {
            let known = self.map.get(&node);
            if wanted(known.map(|(is_exit, _)| *is_exit)) {
                return Some(first);
            }
            if seen.insert(node) {
                queue
                    .extend(known.iter().flat_map(|(_, onward)| onward).map(|&next| (first, next)));
            }
        }
        None
    }

    fn next_move(&self, sight: &Sight, standing: Standing, level: u8) -> Move {
        let hurry = standing.countdown.is_some();
        // A rich member that leaves banks its level and makes room for a child.
        let retires = level >= RETIRE_AT && standing.family_size > 1;
        if sight.neighbours.is_empty() || (sight.is_exit && (hurry || retires)) {
            return Move::Leave;
        }
        let way_out = || {
            let exit = self.towards(sight, |is_exit| is_exit == Some(true));
            exit.or_else(|| self.towards(sight, |is_exit| is_exit.is_none()))
        };
        let wander = sight.neighbours[(sight.luck % sight.neighbours.len() as u64) as usize];
        Move::To(hurry.then(way_out).flatten().unwrap_or(wander))
    }
}

struct Household {
    house: House,
    members: BTreeMap<BotId, Memory>,
}

impl Family for Household {
    fn choose(
        &mut self,
        sight: Sight,
        standing: Standing,
        _: bool,
        turn_state: &mut TurnState,
    ) -> Result<Decision, Halt> {
        let memory = self
            .members
            .entry(standing.id)
            .or_insert_with(|| Memory::from_bytes(&turn_state.note).unwrap_or_default());
        memory.map.entry(sight.node).or_insert_with(|| (sight.is_exit, sight.neighbours.clone()));
        if sight.resources >= SPAWN_AT && standing.family_size < standing.family_limit {
            turn_state.spawn(sight.resources / 2, &memory.to_bytes());
        }
        let level = turn_state.spawning.as_ref().map_or(sight.resources, |spawning| spawning.level);
        let grudges = memory.cheats.iter().copied().filter(|_| self.house == House::Grudger);
        Ok(Decision {
            choice: memory.next_move(&sight, standing, level),
            distrusts: grudges.collect(),
        })
    }

    fn offer(&mut self, bot: BotId, meeting: Meeting, _: &mut TurnState) -> Result<Offer, Halt> {
        let defects = match self.house {
            House::Saint | House::Grudger => false,
            House::Satan => true,
            House::Erratic => meeting.luck % 2 == 1,
            House::TitForTat => {
                self.members.entry(bot).or_default().cheats.contains(&meeting.partner_family)
            }
        };
        Ok(if defects { Offer::Defect } else { Offer::Cooperate })
    }

    fn dealt(
        &mut self,
        bot: BotId,
        meeting: Meeting,
        theirs: Offer,
        _: &mut TurnState,
    ) -> Result<(), Halt> {
        let cheats = &mut self.members.entry(bot).or_default().cheats;
        match theirs {
            Offer::Defect => cheats.insert(meeting.partner_family),
            Offer::Cooperate => cheats.remove(&meeting.partner_family),
        };
        Ok(())
    }

    fn forget(&mut self, bot: BotId) {
        self.members.remove(&bot);
    }
}
