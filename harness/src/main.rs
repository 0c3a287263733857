//! botmark grades students' Rust bots in wasm sandboxes. `docs/architecture.md` is the map.

mod atomic;
mod build;
mod cache;
mod cli;
mod course;
mod digest;
mod exercise;
mod fault;
mod input;
mod intake;
mod kit;
mod lab;
mod lms;
mod luck;
mod marking;
mod maze;
mod moderation;
mod pipeline;
mod publication;
mod quality;
mod report;
mod results;
mod sandbox;
mod scratch;
mod templates;
mod terminal;
mod timings;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let outcome = cli::Cli::parse().run();
    scratch::clear();
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {}", terminal::plain(&format!("{error:#}")));
        ExitCode::from(2)
    })
}
