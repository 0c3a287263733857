//! The product, tested through the real binary, rustc and wasmtime.

mod graph;
mod model;
mod self_test;
mod support;
