//! Bots that share a maze: they meet, deal and spawn.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::Deref;

use crate::testing::{DealBuilder, DealerVisitBuilder};
use crate::visit::Dice;
use crate::wire::{Ask, Meeting, Standing};
use crate::{Message, Move, Visit, guest};

/// A bot for the Dealer exercise.
///
/// After every move it must deal with another bot at that node, and waits until one comes. Your
/// family's total is the sum of the levels of all members that leave before the countdown ends.
/// Every member is a separate `Default` value of your struct: they share nothing but messages.
///
/// ```
/// use botmark_sdk::prelude::*;
///
/// /// Cooperates, but never again with a family that has cheated it.
/// #[derive(Default)]
/// pub struct DealerBot {
///     cheats: Vec<FamilyId>,
/// }
///
/// impl Dealer for DealerBot {
///     fn choose(&mut self, here: &mut DealerVisit) -> Move {
///         if here.is_exit() && here.countdown().is_some() {
///             return Move::Leave;
///         }
///         Move::To(here.neighbours()[here.random_below(here.neighbours().len())])
///     }
///
///     fn offer(&mut self, deal: &Deal) -> Offer {
///         if self.cheats.contains(&deal.partner_family()) { Offer::Defect } else { Offer::Cooperate }
///     }
///
///     fn dealt(&mut self, deal: &Deal, theirs: Offer) {
///         if theirs == Offer::Defect {
///             self.cheats.push(deal.partner_family());
///         }
///     }
/// }
///
/// let (mut bot, deal) = (DealerBot::default(), Deal::builder().partner_family(3).build());
/// bot.dealt(&deal, Offer::Defect);
/// assert_eq!(bot.offer(&deal), Offer::Defect);
/// ```
pub trait Dealer {
    /// Decides one turn. Before it moves, the bot may [`spawn`](DealerVisit::spawn).
    fn choose(&mut self, here: &mut DealerVisit) -> Move;

    /// Chooses this bot's side of a deal, without seeing the other side.
    fn offer(&mut self, deal: &Deal) -> Offer;

    /// Tells a bot that survived a deal what its partner chose.
    fn dealt(&mut self, deal: &Deal, theirs: Offer) {
        let _ = (deal, theirs);
    }

    /// The families that this bot will not be paired with, read each time it arrives at a node.
    /// Refusing many means waiting longer.
    fn distrusts(&self) -> Vec<FamilyId> {
        Vec::new()
    }

    /// Hands a spawned bot its parent's note, just before its first turn.
    fn born(&mut self, note: &[u8]) {
        let _ = note;
    }
}

crate::message! {
    /// One side of a deal. These are the usual payoffs; your brief has your course's.
    ///
    /// | you get | they cooperate | they defect |
    /// |---|---|---|
    /// | you cooperate | +10 | -5 |
    /// | you defect | +20 | 0 |
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    pub enum Offer {
        /// Play fair.
        Cooperate,
        /// Cheat.
        Defect,
    }

    /// One bot in a heat. The number says nothing about whose it is.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct BotId(u32);

    /// A first bot and all its descendants. Families get new ids in every heat.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct FamilyId(u32);

    /// Why a spawn was refused. Nothing has changed, and the turn goes on.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum SpawnError {
        /// The family has as many live members as it may.
        FamilyFull,
        /// The child and the parent must each keep at least 1.
        BadShare,
        /// The countdown has begun.
        Countdown,
        /// The note is longer than a message may be.
        NoteTooLong,
    }
}

crate::bot::numbered!(BotId, FamilyId);

impl Offer {
    /// What a bot gains by choosing this when its partner chooses `theirs`, by the usual payoffs.
    pub fn payoff(self, theirs: Offer) -> i8 {
        match (self, theirs) {
            (Self::Cooperate, Self::Cooperate) => 10,
            (Self::Cooperate, Self::Defect) => -5,
            (Self::Defect, Self::Cooperate) => 20,
            (Self::Defect, Self::Defect) => 0,
        }
    }
}

impl fmt::Display for SpawnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FamilyFull => "the family is full",
            Self::BadShare => "the child and the parent must each keep at least 1",
            Self::Countdown => "the countdown has begun",
            Self::NoteTooLong => "the note is too long",
        })
    }
}

impl std::error::Error for SpawnError {}

/// A [`Dealer`]'s turn: every method of [`Visit`], and those below.
///
/// Messages are private to your family and last one heat. There is one generation, and
/// `moves_left` is the most ticks that can remain after this one.
#[derive(Debug)]
pub struct DealerVisit {
    visit: Visit,
    standing: Cell<Standing>,
    children: RefCell<Vec<(u8, Vec<u8>)>>,
}

impl Deref for DealerVisit {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.visit
    }
}

impl DealerVisit {
    /// Starts a hand-built turn at `visit`, for your own tests.
    pub fn builder(visit: Visit) -> DealerVisitBuilder {
        DealerVisitBuilder::new(visit)
    }

    pub(crate) fn new(visit: Visit, standing: Standing) -> Self {
        Self { visit, standing: Cell::new(standing), children: RefCell::default() }
    }

    /// This bot's id.
    pub fn id(&self) -> BotId {
        self.standing.get().id
    }

    /// This bot's family.
    pub fn family(&self) -> FamilyId {
        self.standing.get().family
    }

    /// How many of the family are alive in the maze, this bot included.
    pub fn family_size(&self) -> u32 {
        self.standing.get().family_size
    }

    /// How many of a family may be alive at once. A member that leaves makes room.
    pub fn family_limit(&self) -> u32 {
        self.standing.get().family_limit
    }

    /// Once the countdown has begun, the turns that remain, this one included. Leaving takes a
    /// turn, and whoever is still inside at the end is lost.
    pub fn countdown(&self) -> Option<u32> {
        self.standing.get().countdown
    }

    /// Makes a child here, giving it `share` of this bot's level and a `note` for
    /// [`Dealer::born`]. It first acts in the next tick.
    ///
    /// ```
    /// # use botmark_sdk::prelude::*;
    /// let here = DealerVisit::builder(Visit::builder().resources(50).build()).build();
    /// assert_eq!(here.spawn(20, b"go north"), Ok(()));
    /// assert_eq!((here.resources(), here.family_size()), (30, 2));
    /// assert_eq!(here.spawn(30, &[]), Err(SpawnError::BadShare));
    /// ```
    pub fn spawn(&self, share: u8, note: &[u8]) -> Result<(), SpawnError> {
        let mut standing = self.standing.get();
        let kept = standing.spawn(self.resources(), share, note.len())?;
        self.standing.set(standing);
        self.visit.resources.set(kept);
        if self.is_live() {
            guest::ask(Ask::Spawn as u32, &[&share.to_bytes(), note].concat());
        } else {
            self.children.borrow_mut().push((share, note.to_vec()));
        }
        Ok(())
    }

    /// In a hand-built turn, each child's share and note. Always empty in a real maze.
    pub fn spawned(&self) -> Vec<(u8, Vec<u8>)> {
        self.children.borrow().clone()
    }
}

/// A deal between this bot and one other.
#[derive(Debug)]
pub struct Deal {
    meeting: Meeting,
    dice: Dice,
}

impl Deal {
    /// Starts a hand-built deal, for your own tests.
    pub fn builder() -> DealBuilder {
        DealBuilder::default()
    }

    pub(crate) fn new(meeting: Meeting) -> Self {
        Self { dice: Dice::new(meeting.luck), meeting }
    }

    /// The other bot.
    pub fn partner(&self) -> BotId {
        self.meeting.partner
    }

    /// The other bot's family.
    pub fn partner_family(&self) -> FamilyId {
        self.meeting.partner_family
    }

    /// This bot's family.
    pub fn family(&self) -> FamilyId {
        self.meeting.family
    }

    /// How many of this bot's family are alive in the maze.
    pub fn family_size(&self) -> u32 {
        self.meeting.family_size
    }

    /// Whether the other bot is of the same family.
    pub fn is_kin(&self) -> bool {
        self.family() == self.partner_family()
    }

    /// This bot's level: before the payoff in [`Dealer::offer`], after it in [`Dealer::dealt`].
    pub fn resources(&self) -> u8 {
        self.meeting.resources
    }

    /// A random number from 0 to `bound - 1`, as [`Visit::random_below`].
    #[track_caller]
    pub fn random_below(&self, bound: usize) -> usize {
        self.dice.below(bound)
    }
}
