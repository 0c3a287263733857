//! Learning management systems: their gradebooks, their downloads, and marks on the way back.

mod account;
mod autograded;
pub mod classroom;
mod column;
mod download;
mod fill;
mod gradebook;
pub mod gradescope;
pub mod gradescope_bundle;

pub use account::{Account, Lms};
pub use autograded::Autograded;
pub use download::Download;
pub use fill::{Filled, Mark};
pub use gradebook::{Gradebook, Member};
