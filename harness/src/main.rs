//! botmark grades students' Rust bots in wasm sandboxes. `docs/architecture.md` is the map.

mod cli;
mod input;
mod intake;
mod lms;
mod luck;
mod maze;
mod quality;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    cli::Cli::parse().run().unwrap_or_else(|error| {
        eprintln!("error: {}", terminal::plain(&format!("{error:#}")));
        ExitCode::from(2)
    })
}
