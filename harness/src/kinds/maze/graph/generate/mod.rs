//! Seeded mazes: each family is sketched at random until a sketch is fit for marking.

mod families;
mod sketch;

use clap::ValueEnum;

use super::draft::Draft;
use super::optimum::reachable;
use super::{Maze, walker_gain};
use crate::base::luck::Luck;
use sketch::{DEADLY, Sketch};

/// A kind of maze. Each defeats a different shortcut in a bot's reasoning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Family {
    /// A 6 x 6 grid in which six nodes kill
    DeadlyGrid,
    /// A 6 x 6 grid
    Grid,
    /// A tree of 30 nodes, with the exit at its deepest leaf
    Tree,
    /// A tree with one-way chords
    Chords,
    /// A toll that only a visit to the pump can pay
    Toll,
    /// A toll, and a pump that gives 1 a move
    SlowPump,
    /// Near exits that cost dearly or kill, and a good one far off
    Decoys,
    /// A grid entered at three corners
    ThreeEntries,
    /// A long cheap way and a short costly one
    Shortcut,
    /// Every node but the entry takes a little
    Drain,
    /// For Dealer: a small maze in which every family does about as well
    Dealer,
    /// For Dealer: exits that pay, and a ring behind them where wanderers lose
    Market,
}

/// The same maze for the same family and seed, on every machine.
pub fn generate(family: Family, seed: u64) -> Maze {
    let mut luck = Luck::new(seed, &["maze", &format!("{family:?}")]);
    loop {
        let mut sketch = Sketch { draft: Draft::default(), luck: &mut luck };
        families::sketch(family, &mut sketch);
        let suits = match family {
            Family::Dealer => is_friendly,
            Family::Market => rewards_settling,
            _ => is_learnable,
        };
        if let Ok(maze) = sketch.draft.finish()
            && maze.is_strongly_connected()
            && suits(&maze)
        {
            return maze;
        }
    }
}

/// The mazes of a new course, by their paths under `graphs/`.
pub fn course_mazes(seed: u64) -> Vec<(String, Maze)> {
    let generated = [
        ("released/deadly-grid-1", Family::DeadlyGrid),
        ("released/tree", Family::Tree),
        ("released/toll", Family::Toll),
        ("released/decoys", Family::Decoys),
        ("released/three-entries", Family::ThreeEntries),
        ("hidden/deadly-grid-2", Family::DeadlyGrid),
        ("hidden/deadly-grid-3", Family::DeadlyGrid),
        ("hidden/grid", Family::Grid),
        ("hidden/chords", Family::Chords),
        ("hidden/slow-pump", Family::SlowPump),
        ("hidden/shortcut", Family::Shortcut),
        ("hidden/drain", Family::Drain),
        ("dealer/market-1", Family::Market),
        ("dealer/market-2", Family::Market),
        ("dealer/market-3", Family::Market),
    ]
    .map(|(name, family)| {
        // A one-way step, so that a released maze says nothing of the course's seed.
        let own_seed = Luck::new(seed, &["course maze", name]).draw();
        (format!("{name}.toml"), generate(family, own_seed))
    });
    [("released/simple.toml".to_owned(), worked_example())].into_iter().chain(generated).collect()
}

fn worked_example() -> Maze {
    let mut draft = Draft::default();
    let [a, b, c, d, e, f] = [("A", 20), ("B", 0), ("C", -10), ("D", -10), ("E", -10), ("F", 20)]
        .map(|(name, adjustment)| draft.add(name, adjustment));
    for (one, other) in [(a, b), (b, c), (a, e), (b, e), (d, e), (e, f), (f, f)] {
        draft.two_way(one, other);
    }
    draft.one_way(c, e);
    draft.entries.push(a);
    draft.nodes[d].is_exit = true;
    draft.finish().expect("the worked example has a way out")
}

/// The targets are neither trivial nor long, and news of every safe node can be carried home.
fn is_learnable(maze: &Maze) -> bool {
    maze.optima().iter().all(|optimum| {
        optimum.min_moves >= 4
            && optimum.max_resources >= 20
            && optimum.greedy_route.len() <= 200
            && allows_round_trips(maze, optimum.entry)
    })
}

fn allows_round_trips(maze: &Maze, entry: usize) -> bool {
    // Room for a bot that does not know the best way yet.
    const SLACK: u8 = 10;
    let mut best = vec![0; maze.node_count()];
    for state in reachable(maze, entry, maze.arrive(0, entry)) {
        best[state.node] = state.level.max(best[state.node]);
    }
    (0..maze.node_count()).filter(|&node| maze.adjustment(node) != DEADLY).all(|node| {
        best[node] > SLACK
            && reachable(maze, node, best[node] - SLACK).iter().any(|state| state.node == entry)
    })
}

/// A walker gains slowly, and the countdown never finds a bot far from an exit.
fn is_friendly(maze: &Maze) -> bool {
    let nodes = || 0..maze.node_count();
    let near_exit = |node| {
        let moves = maze.moves_from(node);
        nodes().any(|exit| maze.is_exit(exit) && moves[exit].is_some_and(|moves| moves <= 2))
    };
    nodes().all(near_exit)
        && nodes().filter(|&node| maze.adjustment(node) > 0).count() * 2 > maze.node_count()
        && (1.0..=2.0).contains(&walker_gain(maze))
}

/// A walker does not starve, but gains far less than a bot that stays by an exit.
fn rewards_settling(maze: &Maze) -> bool {
    (0.05..=0.6).contains(&walker_gain(maze))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::base::input::TomlFile;

    #[test]
    fn every_family_gives_a_valid_file_that_depends_on_the_seed_alone() {
        for &family in Family::value_variants() {
            let maze = generate(family, 1);
            assert_eq!(Maze::parse(&TomlFile::new("m.toml", maze.to_toml())).as_ref(), Ok(&maze));
            assert_eq!(generate(family, 1), maze);
            assert_ne!(generate(family, 2), maze);
        }
    }

    #[test]
    fn two_courses_share_only_the_worked_example() {
        let mazes = [course_mazes(1), course_mazes(2)].concat();
        let distinct: BTreeSet<_> = mazes.iter().map(|(_, maze)| maze.to_toml()).collect();
        assert_eq!(distinct.len(), mazes.len() - 1);
        let names: BTreeSet<_> = mazes.iter().map(|(path, _)| path.rsplit('/').next()).collect();
        assert_eq!(names.len(), mazes.len() / 2);
    }

    #[test]
    fn the_worked_example_gives_80_and_4_moves() {
        let maze = worked_example();
        assert_eq!((maze.optima()[0].max_resources, maze.optima()[0].min_moves), (80, 4));
    }
}
