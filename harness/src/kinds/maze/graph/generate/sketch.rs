//! The building blocks of generated mazes.

use std::ops::{Range, RangeInclusive};

use crate::base::luck::Luck;
use crate::kinds::maze::graph::draft::Draft;

/// The adjustment that no bot survives.
pub const DEADLY: i8 = -100;

/// The adjustments that a node may be given.
pub type Spread = RangeInclusive<i8>;

pub struct Sketch<'a> {
    pub draft: Draft,
    pub luck: &'a mut Luck,
}

impl Sketch<'_> {
    pub fn pick(&mut self, nodes: Range<usize>) -> usize {
        nodes.start + self.luck.below(nodes.len())
    }

    pub fn adjust(&mut self, node: usize, spread: Spread) {
        let step = self.luck.below(spread.len()) as i8;
        self.draft.nodes[node].adjustment = spread.start() + step;
    }

    pub fn node(&mut self, spread: Spread) -> usize {
        let node = self.draft.add(format!("n{}", self.draft.nodes.len()), 0);
        self.adjust(node, spread);
        node
    }

    /// A new node off `parent`.
    pub fn branch(&mut self, parent: usize, spread: Spread) -> usize {
        let node = self.node(spread);
        self.draft.two_way(parent, node);
        node
    }

    pub fn entry(&mut self, node: usize, spread: Spread) {
        self.adjust(node, spread);
        self.draft.entries.push(node);
    }

    pub fn exit(&mut self, node: usize) {
        self.draft.nodes[node].is_exit = true;
    }

    /// Nodes row by row, named like a spreadsheet's cells. It must be the first thing sketched.
    pub fn grid(&mut self, columns: usize, rows: usize, spread: Spread) {
        for node in 0..columns * rows {
            let (column, row) = (node % columns, node / columns);
            self.draft.add(format!("{}{}", char::from(b'a' + column as u8), row + 1), 0);
            self.adjust(node, spread.clone());
            if column > 0 {
                self.draft.two_way(node, node - 1);
            }
            if row > 0 {
                self.draft.two_way(node, node - columns);
            }
        }
    }

    /// Each node hangs off one of the `reach` before it: 1 makes a corridor, more a bushier tree.
    pub fn tree(&mut self, size: usize, reach: usize, spread: Spread) -> Range<usize> {
        let root = self.node(spread.clone());
        for node in root + 1..root + size {
            let parent = self.pick(node.saturating_sub(reach).max(root)..node);
            self.branch(parent, spread.clone());
        }
        root..root + size
    }

    /// The node with the most moves between it and `start`.
    pub fn farthest_from(&self, start: usize) -> usize {
        let nodes = &self.draft.nodes;
        let moves = crate::kinds::maze::graph::shape::distances(nodes.len(), start, |n| {
            &nodes[n].neighbours
        });
        (0..nodes.len()).max_by_key(|&node| moves[node]).unwrap_or(start)
    }

    /// `count` different nodes that are neither entries nor exits.
    pub fn plain_nodes(&mut self, count: usize) -> Vec<usize> {
        let Draft { nodes, entries } = &self.draft;
        let is_plain = |node: &usize| !nodes[*node].is_exit && !entries.contains(node);
        let mut plain: Vec<usize> = (0..nodes.len()).filter(is_plain).collect();
        self.luck.shuffle(&mut plain);
        plain.truncate(count);
        plain
    }
}
