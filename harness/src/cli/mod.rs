//! The commands, one to a file.

mod graph;
mod model;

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
enum Command {
    /// Solve, generate or draw a maze
    Graph(graph::Graph),
    /// Compile an FSP file, and check it for deadlock, safety and progress
    Model(model::Check),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Graph(graph) => graph.run(),
            Command::Model(check) => check.run(),
        }
    }
}
