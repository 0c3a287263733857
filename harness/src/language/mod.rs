//! The languages that students write in: how each is built and read. None knows of an exercise.

pub mod fsp;
pub mod quality;
pub mod rust;

use crate::base::Sources;
use crate::results::Quality;
use quality::Thresholds;

/// What can be said of source text without running it.
pub trait Language: Sync {
    /// The automatic quality of the `files` that were compiled, less what is the starter's.
    fn quality(&self, files: &Sources, starter: &Sources, thresholds: &Thresholds) -> Quality;

    /// Whether two texts differ only in comments and spacing.
    fn same_tokens(&self, text: &str, other: &str) -> bool;
}
