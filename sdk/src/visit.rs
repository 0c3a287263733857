//! What a bot can see and do where it stands.

use std::cell::{Cell, OnceCell, RefCell};

use crate::testing::VisitBuilder;
use crate::wire::{Ask, Sight};
use crate::{Message, NodeId, guest};

/// One turn at one node.
#[derive(Debug)]
pub struct Visit {
    pub(crate) sight: Sight,
    pub(crate) resources: Cell<u8>,
    dice: Dice,
    /// Fetched on first use, because copying a long message costs fuel.
    message: OnceCell<Vec<u8>>,
    /// In a hand-built visit, what the bot wrote. `None` when the harness is listening.
    rehearsal: Option<RefCell<Option<Vec<u8>>>>,
}

impl Visit {
    /// Starts a hand-built visit, for your own tests.
    pub fn builder() -> VisitBuilder {
        VisitBuilder::default()
    }

    pub(crate) fn live(sight: Sight) -> Self {
        Self {
            resources: Cell::new(sight.resources),
            dice: Dice::new(sight.luck),
            message: OnceCell::new(),
            rehearsal: None,
            sight,
        }
    }

    pub(crate) fn rehearsed(sight: Sight, message: Vec<u8>) -> Self {
        Self { message: message.into(), rehearsal: Some(RefCell::new(None)), ..Self::live(sight) }
    }

    pub(crate) fn is_live(&self) -> bool {
        self.rehearsal.is_none()
    }

    /// The node that the bot stands on.
    pub fn node(&self) -> NodeId {
        self.sight.node
    }

    /// Where it can move to. An edge may be one-way, or lead back to this node. The list is empty
    /// only at an exit.
    pub fn neighbours(&self) -> &[NodeId] {
        &self.sight.neighbours
    }

    /// The bot's level, from 1 to 100, with this node's adjustment already added.
    pub fn resources(&self) -> u8 {
        self.resources.get()
    }

    /// Whether bots enter the maze here.
    pub fn is_entry(&self) -> bool {
        self.sight.is_entry
    }

    /// Whether the bot may leave here. It does not have to.
    pub fn is_exit(&self) -> bool {
        self.sight.is_exit
    }

    /// How many moves this bot has made.
    pub fn moves_made(&self) -> u32 {
        self.sight.moves_made
    }

    /// How many more moves it may make. At 0 it can still leave, if it is at an exit.
    pub fn moves_left(&self) -> u32 {
        self.sight.moves_left
    }

    /// Which generation this is, from 0.
    pub fn generation(&self) -> u32 {
        self.sight.generation
    }

    /// How many generations walk this maze. Only the last few are scored.
    pub fn generations(&self) -> u32 {
        self.sight.generations
    }

    /// The message that was here when the bot arrived; empty if there was none.
    pub fn message(&self) -> &[u8] {
        self.message.get_or_init(|| guest::ask(Ask::ReadMessage as u32, &[]))
    }

    /// Replaces this node's message. It stays for later generations, even if this bot then dies.
    ///
    /// A message over the course's limit (64 KiB unless your brief says otherwise) ends the
    /// generation.
    pub fn leave_message(&self, message: &[u8]) {
        match &self.rehearsal {
            Some(written) => *written.borrow_mut() = Some(message.to_vec()),
            None => {
                guest::ask(Ask::WriteMessage as u32, message);
            }
        }
    }

    /// [`message`](Self::message) as a type of yours: `None` if there is none, or if it is not a `T`.
    ///
    /// ```
    /// # use botmark_sdk::prelude::*;
    /// let here = Visit::builder().typed_message(&4u32).build();
    /// let visits: u32 = here.read().unwrap_or(0);
    /// here.write(&(visits + 1));
    /// assert_eq!(here.left_message(), Some(5u32.to_bytes()));
    /// ```
    pub fn read<T: Message>(&self) -> Option<T> {
        Some(self.message()).filter(|bytes| !bytes.is_empty()).and_then(T::from_bytes)
    }

    /// [`leave_message`](Self::leave_message) for a type of yours.
    pub fn write<T: Message>(&self, message: &T) {
        self.leave_message(&message.to_bytes());
    }

    /// In a hand-built visit, the last message that the bot left. Always `None` in a real maze.
    pub fn left_message(&self) -> Option<Vec<u8>> {
        self.rehearsal.as_ref().and_then(|written| written.borrow().clone())
    }

    /// A random number from 0 to `bound - 1`. The same seed gives the same numbers.
    ///
    /// # Panics
    /// If `bound` is 0.
    #[track_caller]
    pub fn random_below(&self, bound: usize) -> usize {
        self.dice.below(bound)
    }
}

/// SplitMix64, started from a number that the harness draws for each turn.
#[derive(Debug)]
pub(crate) struct Dice(Cell<u64>);

impl Dice {
    pub(crate) fn new(luck: u64) -> Self {
        Self(Cell::new(luck))
    }

    #[track_caller]
    pub(crate) fn below(&self, bound: usize) -> usize {
        assert!(bound > 0, "random_below(0): there is no number to pick; is the list empty?");
        let mut mixed = self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15);
        self.0.set(mixed);
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(mixed ^ (mixed >> 31)) * bound as u128) >> 64) as usize
    }
}
