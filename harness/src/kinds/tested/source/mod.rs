//! Tests that lie in the solution's `src/`, and how they come to stand in a student's crate.

pub(super) mod docs;
pub(super) mod graft;
pub(super) mod modules;
pub mod text;
pub(super) mod units;
