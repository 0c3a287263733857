//! A maze under construction. Finishing one is the only way to get a [`Maze`].

use super::{Maze, Node, Optimum};

#[derive(Debug, Default)]
pub(super) struct Draft {
    pub nodes: Vec<Node>,
    pub entries: Vec<usize>,
}

/// No exit can be reached alive from this entry.
#[derive(Debug)]
pub(super) struct NoWayOut {
    pub entry: usize,
}

impl Draft {
    pub fn add(&mut self, name: impl Into<String>, adjustment: i8) -> usize {
        let name = name.into();
        self.nodes.push(Node { name, adjustment, neighbours: Vec::new(), is_exit: false });
        self.nodes.len() - 1
    }

    pub fn one_way(&mut self, from: usize, to: usize) {
        let neighbours = &mut self.nodes[from].neighbours;
        if let Err(place) = neighbours.binary_search(&to) {
            neighbours.insert(place, to);
        }
    }

    pub fn two_way(&mut self, one: usize, other: usize) {
        self.one_way(one, other);
        self.one_way(other, one);
    }

    pub fn finish(self) -> Result<Maze, NoWayOut> {
        let mut maze = Maze { nodes: self.nodes, entries: self.entries, optima: Vec::new() };
        let solve = |&entry: &usize| Optimum::find(&maze, entry).ok_or(NoWayOut { entry });
        maze.optima = maze.entries.iter().map(solve).collect::<Result<_, _>>()?;
        Ok(maze)
    }
}
