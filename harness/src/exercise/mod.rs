//! What an exercise is to the rest of botmark, and what the kinds share. No kind is named here.

mod brief;
mod builder;
mod clip;
pub mod console;
mod contest;
mod handout;
mod overtime;
pub mod recording;
mod referee;
mod runner;
mod setup;
pub mod tournament;

pub use brief::fill_in;
pub use builder::{Builder, Program};
pub use clip::ClipKeys;
pub use contest::{Contest, Favouritism, Standings};
pub use handout::Handout;
pub use overtime::Overtime;
pub use referee::{
    Capabilities, CheckNote, Referee, Replay, ReplayCheck, RunChoice, case_of, position_of,
};
pub use runner::Runner;
pub use setup::{Identity, Setup};

/// One exercise, with its settings and inputs already read and checked.
pub trait Kind: Builder + Referee + Handout + Send + Sync {}

impl<K: Builder + Referee + Handout + Send + Sync> Kind for K {}
