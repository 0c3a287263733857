//! What learning management systems write: their downloads and their gradebooks.

mod download;
mod gradebook;

pub use download::Download;
pub use gradebook::{Gradebook, Member, is_blackboard_column};
