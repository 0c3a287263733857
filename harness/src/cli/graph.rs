//! `botmark graph`: solve, generate and draw mazes.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand, ValueEnum};
use serde_json::{Value, json};

use super::{is_same_file, seed_or_random};
use crate::base::atomic;
use crate::base::input::InputError;
use crate::base::terminal::{show, tell};
use crate::kinds::maze::graph::{self, Family, Maze, Optimum};

#[derive(Args)]
pub struct Graph {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Print a maze's targets, and routes that reach them
    Solve {
        /// The maze
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Generate a maze
    New {
        /// The kind of maze
        #[arg(default_value = "deadly-grid", ignore_case = true)]
        family: Family,
        /// The same seed gives the same maze [default: a random one]
        #[arg(long)]
        seed: Option<u64>,
        /// A new file to write [default: standard output]
        #[arg(long, short, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Draw a maze as SVG or DOT
    Draw {
        /// The maze
        file: PathBuf,
        /// [default: by the extension of --out, or else svg]
        #[arg(long, ignore_case = true)]
        format: Option<Format>,
        /// The file to write [default: standard output]
        #[arg(long, short, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Svg,
    #[value(alias = "gv")]
    Dot,
}

impl Graph {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.action {
            Action::Solve { file, json } => solve(&Maze::read(&file)?, json)?,
            Action::New { family, seed, out } => new(family, seed, out.as_deref())?,
            Action::Draw { file, format, out } => draw(&file, format, out.as_deref())?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn solve(maze: &Maze, json: bool) -> std::io::Result<()> {
    if !maze.is_strongly_connected() {
        tell!("warning: not strongly connected, so bots may be unable to carry messages back");
    }
    let optima = maze.optima().iter();
    if json {
        let entries: Vec<Value> = optima.map(|optimum| targets_as_json(maze, optimum)).collect();
        return show(&format!("{}\n", json!({ "entries": entries })));
    }
    show(&optima.map(|optimum| targets_as_text(maze, optimum)).collect::<Vec<_>>().join("\n"))
}

fn targets_as_json(maze: &Maze, optimum: &Optimum) -> Value {
    let names = |route: &[usize]| route.iter().map(|&node| maze.name(node)).collect::<Vec<_>>();
    json!({
        "entry": maze.name(optimum.entry),
        "max_resources": optimum.max_resources,
        "min_moves": optimum.min_moves,
        "greedy_route": names(&optimum.greedy_route),
        "quick_route": names(&optimum.quick_route),
    })
}

fn targets_as_text(maze: &Maze, optimum: &Optimum) -> String {
    let with_levels = |route: &[usize]| {
        let steps = route.iter().scan(0, |level, &node| {
            *level = maze.arrive(*level, node);
            Some(format!("{}:{level}", maze.name(node)))
        });
        steps.collect::<Vec<_>>().join(" ")
    };
    format!(
        "Entry {}\n  highest level  {:>3}  {}\n  fewest moves   {:>3}  {}\n",
        maze.name(optimum.entry),
        optimum.max_resources,
        with_levels(&optimum.greedy_route),
        optimum.min_moves,
        with_levels(&optimum.quick_route),
    )
}

fn new(family: Family, seed: Option<u64>, out: Option<&Path>) -> anyhow::Result<()> {
    let text = graph::generate(family, seed_or_random(seed)?).to_toml();
    let Some(out) = out else { return Ok(show(&text)?) };
    // Never over an existing maze: marks may already rest on it.
    Ok(atomic::save_new(out, text)?)
}

fn draw(file: &Path, format: Option<Format>, out: Option<&Path>) -> anyhow::Result<()> {
    let maze = Maze::read(file)?;
    if let Some(out) = out.filter(|out| is_same_file(out, file)) {
        return Err(InputError::new(out, None, "is the maze itself", "choose another name").into());
    }
    let by_extension = |out: &Path| {
        let extension = out.extension().unwrap_or_default().to_string_lossy();
        Format::from_str(&extension, true).map_err(|_| {
            InputError::new(out, None, "is not a .svg or .dot file", "rename it, or pass --format")
        })
    };
    let format = format.map(Ok).or(out.map(by_extension)).transpose()?;
    let picture = match format.unwrap_or(Format::Svg) {
        Format::Svg => graph::draw::svg(&maze),
        Format::Dot => graph::draw::dot(&maze),
    };
    let Some(out) = out else { return Ok(show(&picture)?) };
    Ok(atomic::save(out, picture)?)
}
