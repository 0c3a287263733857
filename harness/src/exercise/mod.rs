//! What an exercise is to the rest of botmark, and what the kinds share. No kind is named here.

mod brief;
mod builder;
mod clip;
pub mod console;
mod contest;
mod entrants;
mod handout;
mod overtime;
mod playable;
pub mod recording;
mod referee;
mod runner;
pub mod scenes;
mod setup;
mod sketch;
pub mod tournament;

pub use brief::fill_in;
pub use builder::{Builder, Program};
pub use clip::ClipKeys;
pub use contest::{Contest, Favouritism, Record, Settled, Standings, Unplayable};
pub use entrants::Entrant;
pub use handout::{Guide, Handout, Prepared};
pub use overtime::Overtime;
pub use playable::{Challenge, Opponent, Person, Playable};
pub use referee::{
    Capabilities, CheckNote, Recorded, Referee, Replay, ReplayCheck, RunChoice, case_of,
    position_of,
};
pub use runner::Runner;
pub use setup::{Identity, Setup};

/// One exercise, with its settings and inputs already read and checked.
pub trait Kind: Builder + Referee + Handout + Send + Sync {}

impl<K: Builder + Referee + Handout + Send + Sync> Kind for K {}
