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
    /// Died, got stuck or faulted.
    pub perished: u32,
    /// Still inside when the countdown ended.
    pub lost: u32,
    pub deals: u32,
    pub cooperated: u32,
    /// The first.
    pub fault: Option<Box<Fault>>,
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
    pub fn count(&mut self, fate: &Fate) {
        match fate {
            Fate::Left(level) => {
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
