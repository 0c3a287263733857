//! What the harness and a guest say to each other; not for students. Published contests keep their
//! compiled guests, so no byte of this may change under the same [`ABI`]: add new messages instead.
#![allow(missing_docs)]

use crate::{BotId, FamilyId, Move, NodeId, Offer, SpawnError};

/// What a bot may ask of the harness in the middle of its turn.
#[derive(Debug, Clone, Copy)]
pub enum Ask {
    ReadMessage,
    WriteMessage,
    /// One byte of share, then the note.
    Spawn,
    /// The parent's note, on a child's first turn.
    ReadNote,
}

/// A console program's one question. The answer is a line, without its ending.
pub const READ_LINE: u32 = 100;

crate::message! {
    /// A maze bot's turn. The reply is a `Move`.
    #[derive(Debug, Clone, PartialEq)]
    pub struct Sight {
        pub node: NodeId,
        pub neighbours: Vec<NodeId>,
        pub resources: u8,
        pub is_entry: bool,
        pub is_exit: bool,
        pub moves_made: u32,
        pub moves_left: u32,
        pub generation: u32,
        pub generations: u32,
        pub luck: u64,
    }

    /// A dealer's place in its heat.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Standing {
        pub id: BotId,
        pub family: FamilyId,
        pub family_size: u32,
        pub family_limit: u32,
        pub note_limit: u32,
        pub countdown: Option<u32>,
    }

    /// One side's view of a deal.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Meeting {
        pub family: FamilyId,
        pub family_size: u32,
        pub resources: u8,
        pub partner: BotId,
        pub partner_family: FamilyId,
        pub luck: u64,
    }

    #[derive(Debug, Clone, PartialEq)]
    pub enum DealerRequest {
        /// The reply is a `Decision`.
        Choose { sight: Sight, standing: Standing, newborn: bool },
        /// The reply is an `Offer`.
        Offer(Meeting),
        Dealt(Meeting, Offer),
    }

    /// A dealer's move, and whom it will refuse when it arrives.
    #[derive(Debug, Clone, PartialEq)]
    pub struct Decision {
        pub choice: Move,
        pub distrusts: Vec<FamilyId>,
    }

    #[derive(Debug, Clone, PartialEq)]
    pub struct Panic {
        pub message: String,
        pub file: String,
        pub line: u32,
    }
}

impl Standing {
    /// The spawning rule: counts the child and gives what the parent keeps. The harness applies it
    /// again to its own figures, so a guest that skips it gains nothing.
    pub fn spawn(&mut self, level: u8, share: u8, note_length: usize) -> Result<u8, SpawnError> {
        if self.countdown.is_some() {
            Err(SpawnError::Countdown)
        } else if self.family_size >= self.family_limit {
            Err(SpawnError::FamilyFull)
        } else if share == 0 || share >= level {
            Err(SpawnError::BadShare)
        } else if note_length > self.note_limit as usize {
            Err(SpawnError::NoteTooLong)
        } else {
            self.family_size += 1;
            Ok(level - share)
        }
    }
}

/// The version of all that compiled guests and published copies of the SDK rely on: the entry
/// point, the imports, these messages, and the hidden items that the harness appends calls to.
/// A harness runs every version up to its own.
pub const ABI: u32 = 1;
