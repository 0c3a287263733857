//! Mazes: the graph, its file, its optimum, generators and pictures.

mod draft;
pub mod draw;
mod file;
mod generate;
mod optimum;
mod shape;

pub use generate::{Family, course_mazes, generate};
pub use optimum::Optimum;
pub use shape::walker_gain;

/// No bot holds more than this, and no node gives or takes more.
const FULL: u8 = 100;

/// A directed graph with a way out, alive, from every entry. Nodes are indices in the file's order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Maze {
    nodes: Vec<Node>,
    entries: Vec<usize>,
    optima: Vec<Optimum>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Node {
    name: String,
    adjustment: i8,
    neighbours: Vec<usize>,
    is_exit: bool,
}

impl Maze {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn name(&self, node: usize) -> &str {
        &self.nodes[node].name
    }

    pub fn adjustment(&self, node: usize) -> i8 {
        self.nodes[node].adjustment
    }

    /// Where one move leads: ascending, without duplicates.
    pub fn neighbours(&self, node: usize) -> &[usize] {
        &self.nodes[node].neighbours
    }

    pub fn entries(&self) -> &[usize] {
        &self.entries
    }

    pub fn is_entry(&self, node: usize) -> bool {
        self.entries.contains(&node)
    }

    pub fn is_exit(&self, node: usize) -> bool {
        self.nodes[node].is_exit
    }

    /// The level of a bot that comes to `node` with `level`. At 0 it is dead.
    pub fn arrive(&self, level: u8, node: usize) -> u8 {
        level.saturating_add_signed(self.adjustment(node)).min(FULL)
    }

    /// One per entry, in the order of [`Self::entries`].
    pub fn optima(&self) -> &[Optimum] {
        &self.optima
    }

    /// Every edge once, a two-way pair counting as one.
    fn passages(&self) -> impl Iterator<Item = Passage> {
        (0..self.node_count()).flat_map(move |from| {
            self.neighbours(from).iter().filter_map(move |&to| {
                let two_way = from != to && self.neighbours(to).binary_search(&from).is_ok();
                (!two_way || from < to).then_some(Passage { from, to, two_way })
            })
        })
    }
}

#[derive(Debug, Clone, Copy)]
struct Passage {
    from: usize,
    to: usize,
    two_way: bool,
}
