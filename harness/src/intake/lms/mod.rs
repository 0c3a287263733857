//! What learning management systems write: their downloads and their gradebooks.

mod download;
mod gradebook;
pub mod gradescope;
mod moodle;

pub use download::Download;
pub use gradebook::{Gradebook, Member, is_blackboard_column};
pub use moodle::{Status, Worksheet};
