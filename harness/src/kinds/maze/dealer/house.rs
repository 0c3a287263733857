//! The house's families. They know only what a student's bot could: what each member has seen,
//! and what its parent's note told it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use botmark_sdk::wire::{Decision, Meeting, Sight, Standing};
use botmark_sdk::{BotId, FamilyId, Message, Move, NodeId, Offer};
use serde::{Deserialize, Serialize};

use super::family::Family;
use crate::kinds::maze::turn_state::TurnState;
use crate::sandbox::Halt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum House {
    Saint,
    Satan,
    Erratic,
    TitForTat,
    Grudger,
    Merchant,
}

/// How a native family plays.
#[derive(Clone, Copy)]
pub struct Habits {
    pub offers: Offers,
    /// From this level a member gives half to a child.
    pub spawn_at: u8,
    /// From this level it leaves at an exit, which banks the level and makes room for a child.
    pub retire_at: u8,
    pub gait: Gait,
}

/// Where a member goes before the countdown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gait {
    Wander,
    FirstEdge,
    /// It looks for an exit at once, and stays beside it.
    Settle,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offers {
    Cooperate,
    /// And refuse a family that has cheated.
    CooperateOrShun,
    Defect,
    DefectOnStrangers,
    Toss,
    Repeat,
}

impl House {
    pub const ALL: [Self; 6] =
        [Self::Saint, Self::Satan, Self::Erratic, Self::TitForTat, Self::Grudger, Self::Merchant];

    pub fn name(self) -> &'static str {
        self.character().0
    }

    /// Its name and what it does, for the brief.
    pub fn describe(self) -> String {
        format!("`{}` {}", self.name(), self.character().2)
    }

    pub fn family(self) -> impl Family {
        let (spawn_at, gait) =
            if self == Self::Merchant { (40, Gait::Settle) } else { (60, Gait::Wander) };
        Habits { offers: self.character().1, spawn_at, retire_at: 90, gait }.family()
    }

    fn character(self) -> (&'static str, Offers, &'static str) {
        match self {
            Self::Saint => ("saint", Offers::Cooperate, "always cooperates"),
            Self::Satan => ("satan", Offers::Defect, "always defects"),
            Self::Erratic => ("erratic", Offers::Toss, "tosses a coin"),
            Self::TitForTat => ("tit-for-tat", Offers::Repeat, "repeats your family's last offer"),
            Self::Grudger => {
                ("grudger", Offers::CooperateOrShun, "refuses a family that has cheated it")
            }
            Self::Merchant => (
                "merchant",
                Offers::Repeat,
                "repeats your family's last offer, and is the only one that does not wander",
            ),
        }
    }
}

impl Habits {
    pub fn family(self) -> impl Family {
        Household { habits: self, members: BTreeMap::new() }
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

    fn next_move(&self, sight: &Sight, standing: Standing, level: u8, habits: Habits) -> Move {
        let hurry = standing.countdown.is_some();
        let retires = level >= habits.retire_at && standing.family_size > 1;
        if sight.neighbours.is_empty() || (sight.is_exit && (hurry || retires)) {
            return Move::Leave;
        }
        let way_out = || {
            let exit = self.towards(sight, |is_exit| is_exit == Some(true));
            exit.or_else(|| self.towards(sight, |is_exit| is_exit.is_none()))
        };
        let luck = if habits.gait == Gait::FirstEdge { 0 } else { sight.luck };
        let wander = sight.neighbours[(luck % sight.neighbours.len() as u64) as usize];
        Move::To((hurry || habits.gait == Gait::Settle).then(way_out).flatten().unwrap_or(wander))
    }
}

struct Household {
    habits: Habits,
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
        if sight.resources >= self.habits.spawn_at && standing.family_size < standing.family_limit {
            turn_state.spawn(sight.resources / 2, &memory.to_bytes());
        }
        let level = turn_state.spawning.as_ref().map_or(sight.resources, |spawning| spawning.level);
        let grudges =
            memory.cheats.iter().copied().filter(|_| self.habits.offers == Offers::CooperateOrShun);
        Ok(Decision {
            choice: memory.next_move(&sight, standing, level, self.habits),
            distrusts: grudges.collect(),
        })
    }

    fn offer(&mut self, bot: BotId, meeting: Meeting, _: &mut TurnState) -> Result<Offer, Halt> {
        let defects = match self.habits.offers {
            Offers::Cooperate | Offers::CooperateOrShun => false,
            Offers::Defect => true,
            Offers::DefectOnStrangers => meeting.partner_family != meeting.family,
            Offers::Toss => meeting.luck % 2 == 1,
            Offers::Repeat => {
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
