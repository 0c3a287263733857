//! The exercises that are played in mazes, and what they share.

pub mod dealer;
pub mod graph;
mod mazes;
pub mod shuffled;
pub mod solo;
pub mod turn_state;
