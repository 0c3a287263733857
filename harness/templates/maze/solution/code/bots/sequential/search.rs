//! A breadth-first search of the map over (node, level), assuming the worst of every bound.

use botmark_sdk::prelude::*;

use super::knowledge::Note;

/// The last step of a route that is safe up to that step.
#[derive(Clone, Copy)]
pub struct Arrival {
    /// Where the route ends.
    pub node: NodeId,
    /// What the map says about that node.
    pub note: Note,
    /// The level just before the last step.
    pub level_before: u8,
    /// The least that the bot will have after it; 0 if it might die.
    pub level: u8,
    /// The length of the route.
    pub moves: u32,
    /// The position, among the search's arrivals, of the step before this one.
    previous: usize,
}

impl Arrival {
    /// How many bots have tried the last step with at least as much in hand.
    pub fn attempts(&self) -> u8 {
        self.note.attempts(self.level_before)
    }

    /// Whether the step is safe and would narrow a bound, by landing below the cap.
    pub fn is_informative(&self) -> bool {
        self.moves > 0
            && self.level > 0
            && self.level < self.note.adjustment.best_case(self.level_before)
    }

    /// Whether no bot has been at the node and lived to tell of it.
    pub fn is_unexplored(&self) -> bool {
        self.note.adjustment == Adjustment::Unknown
    }
}

/// The routes worth taking from where the bot stands, shortest first.
pub struct Search {
    arrivals: Vec<Arrival>,
}

impl Search {
    /// Finds every route that fits in the moves that are left.
    ///
    /// A higher level is never worse, so a route is only extended when it beats every shorter
    /// route to its node. That keeps the search small.
    pub fn new(map: &Map<Note>, here: &Visit) -> Self {
        let nodes: Vec<(NodeId, Note)> = map.iter().map(|(node, note)| (node, *note)).collect();
        let place_of = |wanted: NodeId| nodes.partition_point(|(node, _)| *node < wanted);
        let mut best_levels = vec![0; nodes.len()];
        let mut search = Self::standing(here);
        let mut next = 0;
        while let Some(&from) = search.arrivals.get(next) {
            let best = &mut best_levels[place_of(from.node)];
            if from.level > *best && from.moves < here.moves_left() {
                *best = from.level;
                let ways_on = map.neighbours(from.node).iter();
                ways_on.for_each(|&node| search.extend(next, nodes[place_of(node)]));
            }
            next += 1;
        }
        search
    }

    /// The ends of all routes found, including the empty route.
    pub fn arrivals(&self) -> impl Iterator<Item = &Arrival> {
        self.arrivals.iter()
    }

    /// Whether a safe route leads to `node`.
    pub fn reaches(&self, node: NodeId) -> bool {
        self.arrivals().any(|end| end.node == node && end.level > 0)
    }

    /// The nodes on the way to `end`, last first, so that popping them walks the route.
    pub fn route_to(&self, end: &Arrival) -> Vec<NodeId> {
        std::iter::successors(Some(end), |step| self.arrivals.get(step.previous))
            .take_while(|step| step.moves > 0)
            .map(|step| step.node)
            .collect()
    }

    /// A search that holds only the empty route.
    fn standing(here: &Visit) -> Self {
        let note = Note { adjustment: Adjustment::Exact(0), ..Note::default() };
        let (node, level) = (here.node(), here.resources());
        let start = Arrival { node, note, level_before: level, level, moves: 0, previous: 0 };
        Self { arrivals: vec![start] }
    }

    /// Adds the route that goes one step beyond the arrival at `previous`.
    fn extend(&mut self, previous: usize, (node, note): (NodeId, Note)) {
        let from = self.arrivals[previous];
        self.arrivals.push(Arrival {
            node,
            note,
            level_before: from.level,
            level: note.adjustment.worst_case(from.level),
            moves: from.moves + 1,
            previous,
        });
    }
}
