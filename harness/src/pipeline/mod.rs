//! Build, run, score. The self-test is the same steps with one submission.

mod assess;
mod autograde;
mod class;
mod contest;
mod groups;
mod head_to_head;
mod latecomers;
mod locate;
mod publish;
mod recorder;
pub mod rerun;

pub use assess::{Assessed, RunMode, assess, guarded};
pub use autograde::{Autograded, markable};
pub use class::{grade, provenance};
pub use publish::publish;
pub use recorder::Recorder;
