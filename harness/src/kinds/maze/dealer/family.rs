//! What a heat needs from the players, and what it records of them.

use botmark_sdk::wire::{Decision, Meeting, Sight, Standing};
use botmark_sdk::{BotId, Offer};

use crate::kinds::maze::turn_state::TurnState;
use crate::results::Fault;
use crate::sandbox::Halt;

/// The members of one family, for one heat. A bot's first call is `choose`.
pub trait Family {
    fn choose(
        &mut self,
        sight: Sight,
        standing: Standing,
        newborn: bool,
        turn_state: &mut TurnState,
    ) -> Result<Decision, Halt>;

    fn offer(
        &mut self,
        bot: BotId,
        meeting: Meeting,
        turn_state: &mut TurnState,
    ) -> Result<Offer, Halt>;

    fn dealt(
        &mut self,
        bot: BotId,
        meeting: Meeting,
        theirs: Offer,
        turn_state: &mut TurnState,
    ) -> Result<(), Halt>;

    /// The bot is out of the maze for good.
    fn forget(&mut self, bot: BotId);
}

/// How one family fared in one heat.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tally {
    pub total: u32,
    pub left: u32,
    /// Left before the countdown.
    pub retired: u32,
    /// Died, got stuck or faulted.
    pub perished: u32,
    /// Still inside when the countdown ended.
    pub lost: u32,
    pub deals: u32,
    pub cooperated: u32,
    pub cheated: u32,
    pub moves: u32,
    pub moves_to_exits: u32,
    /// By the seat of the partner's family. Empty past the last that it dealt with.
    pub with: Vec<Dealings>,
    /// The first.
    pub fault: Option<Box<Fault>>,
}

/// One family's side of its deals with another.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Dealings {
    pub deals: u32,
    pub cooperated: u32,
    /// It cooperated, and the other defected.
    pub cheated: u32,
}

/// Something that happened in a watched heat. Bots are numbered in order of appearance.
#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Tick(u32),
    Countdown,
    Entered { bot: usize, family: usize, node: usize, level: u8 },
    Spawned { bot: usize, parent: usize, level: u8, parent_level: u8 },
    Moved { bot: usize, node: usize, level: u8 },
    Waits { bot: usize },
    Dealt { bots: [usize; 2], offers: [Offer; 2], levels: [u8; 2] },
    Printed { bot: usize, text: String },
    Gone { bot: usize, fate: Fate },
}

#[derive(Debug, Clone, PartialEq)]
pub enum Fate {
    Left(u8),
    Died,
    Stuck,
    Lost,
    Faulted(Box<Fault>),
}

impl Tally {
    /// `offers` are its own, then that of the family at `partner`.
    pub fn count_deal(&mut self, partner: usize, offers: [Offer; 2]) {
        let cooperated = u32::from(offers[0] == Offer::Cooperate);
        (self.deals, self.cooperated) = (self.deals + 1, self.cooperated + cooperated);
        self.with.resize(self.with.len().max(partner + 1), Dealings::default());
        let with = &mut self.with[partner];
        with.deals += 1;
        with.cooperated += cooperated;
        let cheated = u32::from(offers == [Offer::Cooperate, Offer::Defect]);
        with.cheated += cheated;
        self.cheated += cheated;
    }

    pub fn count_move(&mut self, is_to_exit: bool) {
        self.moves += 1;
        self.moves_to_exits += u32::from(is_to_exit);
    }

    pub fn count(&mut self, fate: &Fate, is_countdown: bool) {
        match fate {
            Fate::Left(level) => {
                self.retired += u32::from(!is_countdown);
                (self.left, self.total) = (self.left + 1, self.total + u32::from(*level))
            }
            Fate::Lost => self.lost += 1,
            Fate::Died | Fate::Stuck => self.perished += 1,
            Fate::Faulted(fault) => {
                self.perished += 1;
                self.fault.get_or_insert_with(|| fault.clone());
            }
        }
    }
}
