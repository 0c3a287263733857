//! Everything you need to write a bot for botmark.
//!
//! A bot is a struct that implements [`Bot`]. On each turn it is shown a [`Visit`], which is
//! all it can see from where it stands, and answers with a [`Move`].
//!
//! ```
//! use botmark_sdk::prelude::*;
//!
//! /// Takes the first way on until it meets an exit.
//! #[derive(Default)]
//! pub struct GreedyBot;
//!
//! impl Bot for GreedyBot {
//!     fn choose(&mut self, here: &mut Visit) -> Move {
//!         if here.is_exit() { Move::Leave } else { Move::To(here.neighbours()[0]) }
//!     }
//! }
//!
//! let mut at_an_exit = Visit::builder().exit().build();
//! assert_eq!(GreedyBot.choose(&mut at_an_exit), Move::Leave);
//! ```
//!
//! # Where to go next
//! - Each generation starts with a new bot, and only messages survive: see
//!   [`Visit::leave_message`] for bytes and [`message!`] for your own types.
//! - A bot is never told what a node does to its level. [`Adjustment`] helps it work that out,
//!   and [`Map`] holds what it has seen.
//! - Bots that meet, trade and spawn implement [`Dealer`].
//! - A program with its own `fn main` reads lines and random numbers through [`console`].
//! - The node at which they meet is a [`Broker`], built on a [`Monitor`].
//! - A bot for one of your course's own games is a [`game::Player`].
//! - [`testing`] builds visits and deals by hand, for `cargo test` and your debugger.
//!
//! # Tracing and panics
//! `println!`, `eprintln!` and `dbg!` write to the trace, which `botmark test --trace terminal`
//! shows beside the moves. Printing costs a little fuel whether or not anyone looks. A panic ends
//! one generation, and is reported with its message, file and line.
//!
//! All of `std` that needs no operating system works. Files, threads, clocks and `unsafe` do not.

#![warn(missing_docs)]

mod adjustment;
#[doc(hidden)]
pub mod arena;
mod bot;
mod broker;
pub mod console;
mod dealer;
#[doc(hidden)]
pub mod ending;
#[doc(hidden)]
pub mod executor;
pub mod game;
#[doc(hidden)]
pub mod game_guest;
mod game_native;
mod game_seat;
#[doc(hidden)]
pub mod guest;
#[doc(hidden)]
pub mod locks;
mod map;
mod message;
mod message_macro;
mod monitor;
mod picture;
mod rehearsal;
#[cfg(feature = "source")]
#[doc(hidden)]
pub mod source;
pub mod testing;
mod visit;
#[doc(hidden)]
pub mod wire;
mod words;

pub use adjustment::Adjustment;
pub use bot::{Bot, Move, NodeId};
pub use broker::{Broker, Trader};
pub use dealer::{BotId, Deal, Dealer, DealerVisit, FamilyId, Offer, SpawnError};
pub use map::Map;
pub use message::Message;
pub use monitor::{Monitor, MonitorGuard};
pub use visit::Visit;

/// The highest level a bot can hold. Anything gained beyond it is lost.
pub const MAX_RESOURCES: u8 = 100;

/// The names that most bots need: `use botmark_sdk::prelude::*;`.
pub mod prelude {
    pub use crate::{
        Adjustment, Bot, BotId, Broker, Deal, Dealer, DealerVisit, FamilyId, MAX_RESOURCES, Map,
        Message, Monitor, MonitorGuard, Move, NodeId, Offer, SpawnError, Trader, Visit, console,
        message,
    };
}
