//! Hand-built visits and deals, so that you can test and debug a bot with plain `cargo test`.
//!
//! Set what matters to the test; the rest has a harmless default. For a broker, see [`Rehearsal`].
//!
//! ```
//! use botmark_sdk::prelude::*;
//!
//! struct Marker;
//!
//! impl Bot for Marker {
//!     fn choose(&mut self, here: &mut Visit) -> Move {
//!         here.leave_message(b"been here");
//!         Move::To(here.neighbours()[0])
//!     }
//! }
//!
//! let mut here = Visit::builder().node(1).neighbours([4, 9]).resources(30).build();
//!
//! assert_eq!(Marker.choose(&mut here), Move::To(NodeId::from(4)));
//! assert_eq!(here.left_message(), Some(b"been here".to_vec()));
//! ```

pub use crate::rehearsal::{Ending, Rehearsal};
use crate::wire::{Meeting, Sight, Standing};
use crate::{Deal, DealerVisit, Message, NodeId, Visit};

/// Builds a [`Visit`]. By default: node 0, no neighbours, level 50, the first move of the first of
/// 50 generations.
#[derive(Debug, Clone)]
#[must_use]
pub struct VisitBuilder {
    sight: Sight,
    message: Vec<u8>,
}

impl Default for VisitBuilder {
    fn default() -> Self {
        let sight = Sight {
            node: 0.into(),
            neighbours: Vec::new(),
            resources: 50,
            is_entry: false,
            is_exit: false,
            moves_made: 0,
            moves_left: 1000,
            generation: 0,
            generations: 50,
            luck: 0,
        };
        Self { sight, message: Vec::new() }
    }
}

impl VisitBuilder {
    /// The node that the bot stands on.
    pub fn node(mut self, id: u32) -> Self {
        self.sight.node = id.into();
        self
    }

    /// Where it can move to.
    pub fn neighbours(mut self, ids: impl IntoIterator<Item = u32>) -> Self {
        self.sight.neighbours = ids.into_iter().map(NodeId::from).collect();
        self
    }

    /// Its level.
    pub fn resources(mut self, level: u8) -> Self {
        self.sight.resources = level;
        self
    }

    /// Makes the node an entry.
    pub fn entry(mut self) -> Self {
        self.sight.is_entry = true;
        self
    }

    /// Makes the node an exit.
    pub fn exit(mut self) -> Self {
        self.sight.is_exit = true;
        self
    }

    /// The moves made so far, and those that remain.
    pub fn moves(mut self, made: u32, left: u32) -> Self {
        (self.sight.moves_made, self.sight.moves_left) = (made, left);
        self
    }

    /// Which generation this is, from 0, and of how many.
    pub fn generation(mut self, generation: u32, of: u32) -> Self {
        (self.sight.generation, self.sight.generations) = (generation, of);
        self
    }

    /// The bytes waiting at the node.
    pub fn message(mut self, bytes: &[u8]) -> Self {
        self.message = bytes.to_vec();
        self
    }

    /// The value waiting at the node.
    pub fn typed_message(mut self, message: &impl Message) -> Self {
        self.message = message.to_bytes();
        self
    }

    /// Picks the numbers that `random_below` will give.
    pub fn seed(mut self, seed: u64) -> Self {
        self.sight.luck = seed;
        self
    }

    /// The finished visit.
    pub fn build(self) -> Visit {
        Visit::rehearsed(self.sight, self.message)
    }
}

/// Builds a [`DealerVisit`]. By default: bot 0, alone in family 0 of at most 8, with no countdown.
#[derive(Debug)]
#[must_use]
pub struct DealerVisitBuilder {
    visit: Visit,
    standing: Standing,
}

impl DealerVisitBuilder {
    pub(crate) fn new(visit: Visit) -> Self {
        let standing = Standing {
            id: 0.into(),
            family: 0.into(),
            family_size: 1,
            family_limit: 8,
            note_limit: 64 * 1024,
            countdown: None,
        };
        Self { visit, standing }
    }

    /// The bot's id.
    pub fn id(mut self, id: u32) -> Self {
        self.standing.id = id.into();
        self
    }

    /// Its family.
    pub fn family(mut self, id: u32) -> Self {
        self.standing.family = id.into();
        self
    }

    /// How many of the family are alive, and how many may be.
    pub fn family_size(mut self, alive: u32, limit: u32) -> Self {
        (self.standing.family_size, self.standing.family_limit) = (alive, limit);
        self
    }

    /// Starts the countdown, with this many turns to go.
    pub fn countdown(mut self, turns: u32) -> Self {
        self.standing.countdown = Some(turns);
        self
    }

    /// The finished turn.
    pub fn build(self) -> DealerVisit {
        DealerVisit::new(self.visit, self.standing)
    }
}

/// Builds a [`Deal`]. By default: a bot of family 0 with level 50 meets bot 1 of family 1.
#[derive(Debug, Clone)]
#[must_use]
pub struct DealBuilder(Meeting);

impl Default for DealBuilder {
    fn default() -> Self {
        Self(Meeting {
            family: 0.into(),
            family_size: 1,
            resources: 50,
            partner: 1.into(),
            partner_family: 1.into(),
            luck: 0,
        })
    }
}

impl DealBuilder {
    /// This bot's family.
    pub fn family(mut self, id: u32) -> Self {
        self.0.family = id.into();
        self
    }

    /// How many of that family are alive.
    pub fn family_size(mut self, alive: u32) -> Self {
        self.0.family_size = alive;
        self
    }

    /// This bot's level.
    pub fn resources(mut self, level: u8) -> Self {
        self.0.resources = level;
        self
    }

    /// The other bot.
    pub fn partner(mut self, id: u32) -> Self {
        self.0.partner = id.into();
        self
    }

    /// The other bot's family.
    pub fn partner_family(mut self, id: u32) -> Self {
        self.0.partner_family = id.into();
        self
    }

    /// Picks the numbers that `random_below` will give.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.luck = seed;
        self
    }

    /// The finished deal.
    pub fn build(self) -> Deal {
        Deal::new(self.0)
    }
}
