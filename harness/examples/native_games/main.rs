//! The games of the benchmark's baseline: botmark's own rules and luck, but with each bot loaded
//! as a native library and nothing between it and the machine. Never use it on students' work.
//!
//! Reads a [`Plan`] as JSON from stdin, and prints a figure for each bot that shows whether it
//! played the same games as in the sandbox.

mod players;

use std::path::{Path, PathBuf};

use anyhow::Result;
use botmark::base::luck::Luck;
use botmark::kinds::broker::{self, search::Search};
use botmark::kinds::maze::dealer::{self, Player, family::Family, heat::Heat};
use botmark::kinds::maze::graph::Maze;
use botmark::kinds::maze::shuffled::ShuffledMaze;
use botmark::kinds::maze::solo::{self, walk::Walk};
use rayon::prelude::*;

use players::{Kin, Loner, Nodes, maker};

#[derive(serde::Deserialize)]
struct Plan {
    seed: u64,
    mazes: Vec<PathBuf>,
    markets: Vec<PathBuf>,
    /// Each bot's exercise and library.
    loners: Vec<(String, PathBuf)>,
    brokers: Vec<PathBuf>,
    /// In the order of the field.
    dealers: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let plan: Plan = serde_json::from_reader(std::io::stdin().lock())?;
    let mazes = read(&plan.mazes)?;
    let walk = |(exercise, library): &(String, PathBuf)| {
        moves(plan.seed, exercise, &mazes, Loner::new(maker(library)?))
    };
    let moves: Vec<u32> = plan.loners.par_iter().map(walk).collect::<Result<_>>()?;
    let explore = |library: &PathBuf| schedules(plan.seed, library);
    let schedules: Vec<u32> = plan.brokers.par_iter().map(explore).collect::<Result<_>>()?;
    println!("{:?}", [moves, schedules, totals(&plan)?].concat());
    Ok(())
}

fn read(paths: &[PathBuf]) -> Result<Vec<(String, Maze)>> {
    let name = |path: &PathBuf| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    paths.iter().map(|path| Ok((name(path), Maze::read(path)?))).collect()
}

/// The moves that a bot makes in all generations of all mazes.
fn moves(seed: u64, exercise: &str, mazes: &[(String, Maze)], mut bot: Loner) -> Result<u32> {
    let settings = solo::settings::Settings::default();
    let mut moves = 0;
    for (name, maze) in mazes {
        let view = ShuffledMaze::new(maze, &mut Luck::new(seed, &[exercise, name, "ids"]));
        let mut walk = Walk::new(&view, &settings);
        for number in 0..settings.generations {
            let luck = Luck::new(seed, &[exercise, name, &number.to_string()]);
            moves += walk.generation(number, &mut bot, luck, false)?.moves;
        }
    }
    Ok(moves)
}

/// The schedules that a broker is tried under.
fn schedules(seed: u64, library: &Path) -> Result<u32> {
    let settings = broker::settings::Settings::default();
    let mut nodes = Nodes { make: maker(library)?, spurious_wakeups: settings.spurious_wakeups };
    let findings = Search { settings: &settings, seed, exercise: "broker" }.explore(&mut nodes)?;
    Ok(findings.iter().map(|found| found.tried as u32).sum())
}

/// Each dealer's total over the whole tournament.
fn totals(plan: &Plan) -> Result<Vec<u32>> {
    let (settings, markets) = (dealer::settings::Settings::default(), read(&plan.markets)?);
    let makers: Vec<_> =
        plan.dealers.iter().map(|library| maker(library)).collect::<Result<_>>()?;
    let round = |round: u32| {
        let mut totals = vec![0; makers.len()];
        let number = round.to_string();
        for seats in settings.draw(plan.seed, "dealer").heats(round, makers.len()) {
            let (name, maze) = &markets[round as usize % markets.len()];
            let mut luck = Luck::new(plan.seed, &["dealer", name, &number]);
            let view = ShuffledMaze::new(maze, &mut luck);
            let families = seats.iter().map(|player| match *player {
                Player::House(house) => Box::new(house.family()) as Box<dyn Family>,
                Player::Student(student) => Box::new(Kin::new(makers[student])),
            });
            let (tallies, _) =
                Heat::new(&view, &settings, families.collect(), luck, None).play()?;
            for (player, tally) in seats.iter().zip(tallies) {
                if let Player::Student(student) = player {
                    totals[*student] = tally.total;
                }
            }
        }
        Ok(totals)
    };
    let add = |a: Vec<u32>, b: Vec<u32>| Ok(a.iter().zip(b).map(|(a, b)| a + b).collect());
    (0..settings.rounds).into_par_iter().map(round).try_reduce(|| vec![0; makers.len()], add)
}
