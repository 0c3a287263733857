//! A maze as bots see it: ids and neighbours shuffled, so that no route can be written into source.

use botmark_sdk::NodeId;
use botmark_sdk::wire::Sight;

use super::graph::Maze;
use crate::base::luck::Luck;
use crate::results::Fault;

pub struct ShuffledMaze<'a> {
    pub maze: &'a Maze,
    ids: Vec<NodeId>,
    neighbours: Vec<Vec<NodeId>>,
}

impl<'a> ShuffledMaze<'a> {
    pub fn new(maze: &'a Maze, luck: &mut Luck) -> Self {
        let mut ids: Vec<NodeId> = (0..maze.node_count() as u32).map(NodeId::from).collect();
        luck.shuffle(&mut ids);
        let shuffled = |node: usize| {
            let mut seen: Vec<NodeId> =
                maze.neighbours(node).iter().map(|&next| ids[next]).collect();
            luck.shuffle(&mut seen);
            seen
        };
        let neighbours = (0..maze.node_count()).map(shuffled).collect();
        Self { maze, ids, neighbours }
    }

    pub fn id(&self, node: usize) -> NodeId {
        self.ids[node]
    }

    /// The view from `node` in a maze's only generation. Callers fill in what else they count.
    pub fn sight(&self, node: usize, resources: u8, luck: &mut Luck) -> Sight {
        Sight {
            node: self.ids[node],
            neighbours: self.neighbours[node].clone(),
            resources,
            is_entry: self.maze.is_entry(node),
            is_exit: self.maze.is_exit(node),
            moves_made: 0,
            moves_left: 0,
            generation: 0,
            generations: 1,
            luck: luck.draw(),
        }
    }

    /// Whether a bot at `node` can neither move nor leave.
    pub fn is_dead_end(&self, node: usize) -> bool {
        self.neighbours[node].is_empty() && !self.maze.is_exit(node)
    }

    /// Referees a choice made at `node`: the node that it leads to, or `None` for leaving.
    pub fn follow(&self, node: usize, choice: botmark_sdk::Move) -> Result<Option<usize>, Fault> {
        let illegal = |message: String, hint: &str| Fault::new(Fault::ILLEGAL_MOVE, message, hint);
        match choice {
            botmark_sdk::Move::To(id) => {
                let next = self.maze.neighbours(node).iter().find(|&&next| self.ids[next] == id);
                next.map(|&next| Some(next)).ok_or_else(|| illegal(
                    format!("moved from node {} to node {id}, which is not a neighbour", self.ids[node]),
                    "pick from `here.neighbours()`; an edge may be one-way, so you cannot always go back",
                ))
            }
            _ if self.maze.is_exit(node) => Ok(None),
            _ => Err(illegal(
                format!("tried to leave at node {}, which is not an exit", self.ids[node]),
                "return `Move::Leave` only when `here.is_exit()`",
            )),
        }
    }
}
