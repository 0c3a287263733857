//! Marks on their way back: gradebooks, and autograders' results.

pub mod ci;
mod column;
mod feedback;
mod fill;
pub mod gradescope;
pub mod gradescope_bundle;

pub use fill::{Filled, Mark};
