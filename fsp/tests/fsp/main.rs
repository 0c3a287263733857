//! The compiler and checker, through their public interface.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod algebra;
mod analysis;
mod corpus;
mod language;
mod limits;
mod mistakes;

use botmark_fsp::{Budget, Error, Extent, Limits, Lts, Model, Report, Target};

/// Checks the text's main process.
fn check_within(text: &str, limits: Limits) -> Result<Report, Error> {
    let (model, budget) = (Model::parse(text)?, Budget::new(limits));
    model.compile(&Target::named(model.main_process()), &budget)?.check(Extent::Whole, &budget)
}

#[track_caller]
fn check(text: &str) -> Report {
    check_within(text, Limits::default()).unwrap()
}

#[track_caller]
fn build(text: &str) -> Lts {
    let (model, budget) = (Model::parse(text).unwrap(), Budget::new(Limits::default()));
    model.compile(&Target::named(model.main_process()), &budget).unwrap().build(&budget).unwrap()
}
