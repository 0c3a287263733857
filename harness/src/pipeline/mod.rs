//! Build, run, score. The self-test is the same steps with one submission.

mod assess;
mod class;
mod contest;
mod latecomers;
pub mod progress;
pub mod rerun;

pub use assess::{Assessed, Setting, assess, guarded};
pub use class::{grade, provenance};
