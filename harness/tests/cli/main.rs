//! The product, tested through the real binary, rustc and wasmtime.

mod grade;
mod graph;
mod intake;
mod misbehaviour;
mod mishaps;
mod model;
mod reference;
mod model_exercise;
mod self_test;
mod submit;
mod support;
mod watch;
