//! The best that a bot can do, by breadth-first search over (node, level).

use super::{FULL, Maze};

/// The targets from one entry. Routes include the entry.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Optimum {
    pub entry: usize,
    pub max_resources: u8,
    /// A shortest route that leaves with `max_resources`.
    pub greedy_route: Vec<usize>,
    pub min_moves: u32,
    pub quick_route: Vec<usize>,
}

impl Optimum {
    pub(super) fn find(maze: &Maze, entry: usize) -> Option<Self> {
        let states = reachable(maze, entry, maze.arrive(0, entry));
        let exits = || states.iter().filter(|state| maze.is_exit(state.node));
        let quick_route = route(&states, exits().next()?);
        let richest = exits().min_by_key(|state| FULL - state.level)?;
        Some(Self {
            entry,
            max_resources: richest.level,
            greedy_route: route(&states, richest),
            min_moves: quick_route.len() as u32 - 1,
            quick_route,
        })
    }
}

/// A live bot at a node.
#[derive(Debug, Clone, Copy)]
pub(super) struct State {
    pub node: usize,
    pub level: u8,
    previous: Option<usize>,
}

/// Every state open to a bot standing at `node` with `level`, nearest first.
pub(super) fn reachable(maze: &Maze, node: usize, level: u8) -> Vec<State> {
    let mut seen = vec![[false; FULL as usize + 1]; maze.node_count()];
    seen[node][usize::from(level)] = true;
    let mut states = vec![State { node, level, previous: None }];
    let mut next = 0;
    while let Some(&from) = states.get(next) {
        for &node in maze.neighbours(from.node) {
            let level = maze.arrive(from.level, node);
            if level > 0 && !std::mem::replace(&mut seen[node][usize::from(level)], true) {
                states.push(State { node, level, previous: Some(next) });
            }
        }
        next += 1;
    }
    states
}

fn route(states: &[State], end: &State) -> Vec<usize> {
    let backwards = std::iter::successors(Some(end), |state| state.previous.map(|at| &states[at]));
    let mut nodes: Vec<usize> = backwards.map(|state| state.node).collect();
    nodes.reverse();
    nodes
}

#[cfg(test)]
mod tests {
    use super::super::draft::Draft;
    use super::*;
    use crate::base::luck::Luck;

    fn any_maze(luck: &mut Luck) -> Option<Maze> {
        let mut draft = Draft::default();
        draft.entries.push(draft.nodes.len());
        draft.add("in", 1 + luck.below(100) as i8);
        for node in 1..7 {
            draft.add(format!("n{node}"), luck.below(90) as i8 - 55);
        }
        draft.nodes[6].is_exit = true;
        for _ in 0..14 {
            draft.one_way(luck.below(7), luck.below(7));
        }
        draft.finish().ok()
    }

    /// The best level at the exit after exactly 0, 1, 2... moves. More is never worse, so one
    /// level per node is enough: a different method from the search under test.
    fn best_by_moves(maze: &Maze) -> Vec<u8> {
        let mut levels = [maze.arrive(0, 0), 0, 0, 0, 0, 0, 0];
        let mut at_exit = Vec::new();
        for _ in 0..700 {
            at_exit.push(levels[6]);
            let before = std::mem::take(&mut levels);
            for from in (0..7).filter(|&from| before[from] > 0) {
                for &to in maze.neighbours(from) {
                    levels[to] = levels[to].max(maze.arrive(before[from], to));
                }
            }
        }
        at_exit
    }

    fn walk(maze: &Maze, route: &[usize]) -> u8 {
        assert!(route.windows(2).all(|step| maze.neighbours(step[0]).contains(&step[1])));
        assert!(maze.is_entry(route[0]) && maze.is_exit(route[route.len() - 1]));
        route.iter().fold(0, |level, &node| {
            assert!(maze.arrive(level, node) > 0);
            maze.arrive(level, node)
        })
    }

    #[test]
    fn optima_agree_with_another_method_and_their_routes_can_be_walked() {
        let mut luck = Luck::new(1, &["optima"]);
        for maze in std::iter::repeat_with(|| any_maze(&mut luck)).flatten().take(100) {
            let (optimum, best) = (&maze.optima()[0], best_by_moves(&maze));
            let first_with = |level: u8| best.iter().position(|&found| found >= level);
            assert_eq!(best.iter().max(), Some(&optimum.max_resources));
            assert_eq!(first_with(1), Some(optimum.min_moves as usize));
            assert_eq!(first_with(optimum.max_resources), Some(optimum.greedy_route.len() - 1));
            assert_eq!(walk(&maze, &optimum.greedy_route), optimum.max_resources);
            assert!(walk(&maze, &optimum.quick_route) > 0);
        }
    }
}
