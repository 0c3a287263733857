//! The product, tested through the real binary, rustc and wasmtime.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod benchmarks;
mod broker;
mod broker_matrix;
mod grade;
mod graph;
mod intake;
mod kit;
mod layers;
mod limits;
mod misbehaviour;
mod mishaps;
mod model;
mod model_exercise;
mod moderation;
mod nim;
mod publication;
mod reference;
mod releases;
mod replay;
mod reports;
mod secrecy;
mod self_test;
mod shortages;
mod similarity;
mod student_program;
mod submit;
mod support;
mod tables;
mod templates;
mod terminal;
mod tested;
mod upgrades;
mod watch;
mod workbooks;
mod writing;
