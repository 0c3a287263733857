//! A backstop on time, which depends on the machine and so is never a mark.

#[derive(Debug, thiserror::Error)]
#[error(
    "botmark stopped the bot after {0} s of CPU time; it must do less, or this exercise needs a \
     higher `backstop_seconds` in assignment.toml"
)]
pub struct Overtime(pub u64);
