//! Measures of a maze as a whole.

use std::collections::VecDeque;

use super::Maze;

impl Maze {
    /// Whether edges lead from every node to every other, levels aside.
    pub fn is_strongly_connected(&self) -> bool {
        (0..self.node_count()).all(|node| self.moves_from(node).iter().all(Option::is_some))
    }

    /// The fewest moves to each node, levels aside.
    pub(super) fn moves_from(&self, start: usize) -> Vec<Option<u32>> {
        distances(self.node_count(), start, |node| self.neighbours(node))
    }
}

/// The fewest steps from `start` to each of `count` nodes.
pub(super) fn distances<'a>(
    count: usize,
    start: usize,
    neighbours: impl Fn(usize) -> &'a [usize],
) -> Vec<Option<u32>> {
    let mut found = vec![None; count];
    found[start] = Some(0);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((node, steps)) = queue.pop_front() {
        for &next in neighbours(node) {
            if found[next].is_none() {
                found[next] = Some(steps + 1);
                queue.push_back((next, steps + 1));
            }
        }
    }
    found
}

/// A random walker's expected adjustment per move over 1000 moves, the cap and death aside.
pub fn walker_gain(maze: &Maze) -> f64 {
    const MOVES: u32 = 1000;
    let mut chances = vec![0.0; maze.node_count()];
    for &entry in maze.entries() {
        chances[entry] = 1.0 / maze.entries().len() as f64;
    }
    let mut gain = 0.0;
    for _ in 0..MOVES {
        let before = std::mem::replace(&mut chances, vec![0.0; maze.node_count()]);
        for (from, chance) in before.into_iter().enumerate() {
            for &to in maze.neighbours(from) {
                let share = chance / maze.neighbours(from).len() as f64;
                chances[to] += share;
                gain += share * f64::from(maze.adjustment(to));
            }
        }
    }
    gain / f64::from(MOVES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::input::TomlFile;

    fn maze(edges: &str) -> Maze {
        let text =
            format!("entries=['A']\nexits=['C']\nedges=[{edges}]\nnodes={{A=10, B=-2, C=2}}");
        Maze::parse(&TomlFile::new("m.toml", text)).unwrap()
    }

    #[test]
    fn a_walker_on_a_line_spends_half_its_moves_in_the_middle() {
        let gain = walker_gain(&maze("'A <-> B', 'B <-> C'"));
        assert!((gain - (10.0 / 4.0 - 2.0 / 2.0 + 2.0 / 4.0)).abs() < 1e-9, "{gain}");
    }

    #[test]
    fn a_one_way_edge_needs_a_way_back_to_be_strongly_connected() {
        assert!(!maze("'A <-> B', 'B -> C'").is_strongly_connected());
        assert!(maze("'A <-> B', 'B -> C', 'C -> A'").is_strongly_connected());
    }
}
