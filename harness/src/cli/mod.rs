//! The commands, one to a file.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Grades students' Rust bots in wasm sandboxes.
#[derive(Parser)]
#[command(name = "botmark", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {}
    }
}
