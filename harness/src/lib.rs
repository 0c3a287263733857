//! botmark grades students' programs in wasm sandboxes. `docs/architecture.md` is the map.
//!
//! This library serves botmark's own binary, fuzzers and benchmark, and may change in any release.

// These macros panic on a closed pipe; `base::terminal` has `show` and `tell!`.
#![warn(clippy::print_stdout, clippy::print_stderr)]

pub mod base;
pub mod cli;
mod course;
pub mod exercise;
mod export;
pub mod intake;
pub mod kinds;
mod kit;
pub mod language;
mod marking;
mod moderation;
mod pipeline;
mod publication;
mod report;
pub mod results;
pub mod sandbox;
mod similarity;

pub use moderation::line_comments;
