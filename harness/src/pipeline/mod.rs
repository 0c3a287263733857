//! Build, run, score. The self-test is the same steps with one submission.

mod assess;
mod class;
mod contest;
mod latecomers;
mod progress;

pub use assess::{Assessed, Setting, assess};
pub use class::grade;
