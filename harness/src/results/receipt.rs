//! `receipt.json`: what `submit` vouches for.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    pub format: u32,
    pub student_id: String,
    /// By the clock of the machine that delivered it.
    pub time: Timestamp,
    /// The zip's BLAKE3 hash, in hex.
    pub blake3: String,
    pub size: u64,
    /// Whether the student confirmed the course's declaration.
    pub declared: bool,
}

impl Receipt {
    pub const FORMAT: u32 = 1;
}
