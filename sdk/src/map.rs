//! A bot's picture of the maze.

use std::fmt;

use crate::{Message, NodeId, Visit};

/// The nodes that a bot has seen or heard of, each with a note of your own type `T`.
///
/// It only remembers; finding a route is your job. A map is a [`Message`] whenever `T` is, so it
/// can be left at a node for later generations.
///
/// ```
/// # use botmark_sdk::prelude::*;
/// let mut map: Map<Adjustment> = Map::new();
/// let here = Visit::builder().node(1).neighbours([2, 3]).resources(20).entry().build();
///
/// map.record(&here).refine(Adjustment::observed(0, here.resources()));
///
/// assert_eq!(map.note(here.node()), Some(&Adjustment::Exact(20)));
/// assert_eq!(map.unvisited().collect::<Vec<_>>(), here.neighbours());
/// assert_eq!(Map::from_bytes(&map.to_bytes()), Some(map));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Map<T> {
    /// In order of id. A `BTreeMap` is slow to compile, and would be compiled again for every bot.
    nodes: Vec<(NodeId, (Option<Seen>, T))>,
}

crate::message! {
    /// What only standing on a node can show.
    #[derive(Debug, Clone, PartialEq, Eq)]
    struct Seen {
        neighbours: Vec<NodeId>,
        is_entry: bool,
        is_exit: bool,
    }
}

impl<T> Default for Map<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Map<T> {
    /// A map with nothing on it.
    pub fn new() -> Self {
        Self { nodes: Vec::new() }
    }

    /// How many nodes are on the map, visited or not.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether nothing is on the map yet.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Every node on the map with its note, in order of id.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &T)> {
        self.nodes.iter().map(|(node, (_, note))| (*node, note))
    }

    /// Every node on the map, in order of id.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().map(|(node, _)| *node)
    }

    /// The nodes that no recorded visit was at. One where bots only ever die stays here for good.
    pub fn unvisited(&self) -> impl Iterator<Item = NodeId> {
        self.nodes().filter(|node| !self.is_visited(*node))
    }

    /// The exits found so far.
    pub fn exits(&self) -> impl Iterator<Item = NodeId> {
        self.nodes().filter(|node| self.is_exit(*node))
    }

    /// Whether a visit to `node` has been recorded.
    pub fn is_visited(&self, node: NodeId) -> bool {
        self.seen(node).is_some()
    }

    /// Whether `node` is known to be an entry.
    pub fn is_entry(&self, node: NodeId) -> bool {
        self.seen(node).is_some_and(|seen| seen.is_entry)
    }

    /// Whether `node` is known to be an exit.
    pub fn is_exit(&self, node: NodeId) -> bool {
        self.seen(node).is_some_and(|seen| seen.is_exit)
    }

    /// Where a bot can go from `node`; empty until it has been visited.
    pub fn neighbours(&self, node: NodeId) -> &[NodeId] {
        self.seen(node).map_or(&[], |seen| &seen.neighbours)
    }

    /// Your note on `node`, if it is on the map.
    pub fn note(&self, node: NodeId) -> Option<&T> {
        self.find(node).map(|(_, note)| note)
    }

    fn seen(&self, node: NodeId) -> Option<&Seen> {
        self.find(node).and_then(|(seen, _)| seen.as_ref())
    }

    fn find(&self, node: NodeId) -> Option<&(Option<Seen>, T)> {
        Some(&self.nodes[self.place(node).ok()?].1)
    }

    /// Where the node is, or else where it would go.
    fn place(&self, node: NodeId) -> Result<usize, usize> {
        self.nodes.binary_search_by_key(&node, |(known, _)| *known)
    }
}

impl<T: Default> Map<T> {
    /// Puts the visited node and its neighbours on the map, and returns your note on it.
    pub fn record(&mut self, here: &Visit) -> &mut T {
        if !self.is_visited(here.node()) {
            for &neighbour in here.neighbours() {
                self.note_mut(neighbour);
            }
        }
        let (seen, note) = self.find_or_add(here.node());
        seen.get_or_insert_with(|| Seen {
            neighbours: here.neighbours().to_vec(),
            is_entry: here.is_entry(),
            is_exit: here.is_exit(),
        });
        note
    }

    /// Your note on `node`, to change. A node that is not on the map is added.
    pub fn note_mut(&mut self, node: NodeId) -> &mut T {
        &mut self.find_or_add(node).1
    }

    /// Adds all that `other` knows. For each of its nodes, `combine` gets your note and its note.
    ///
    /// ```
    /// # use botmark_sdk::prelude::*;
    /// # let (mut mine, mut found) = (Map::<Adjustment>::new(), Map::new());
    /// # *found.note_mut(7.into()) = Adjustment::Exact(5);
    /// mine.merge(found, Adjustment::reconcile); // Not `refine`: an old warning would beat a fact.
    /// # assert_eq!(mine.note(7.into()), Some(&Adjustment::Exact(5)));
    /// ```
    pub fn merge(&mut self, other: Self, mut combine: impl FnMut(&mut T, T)) {
        for (node, (their_view, their_note)) in other.nodes {
            let (seen, note) = self.find_or_add(node);
            *seen = seen.take().or(their_view);
            combine(note, their_note);
        }
    }

    fn find_or_add(&mut self, node: NodeId) -> &mut (Option<Seen>, T) {
        let place = self.place(node).unwrap_or_else(|place| {
            self.nodes.insert(place, (node, Default::default()));
            place
        });
        &mut self.nodes[place].1
    }
}

impl<T: fmt::Debug> fmt::Debug for Map<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.nodes.iter().map(|(node, known)| (node, known))).finish()
    }
}

impl<T: Message> Message for Map<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        self.nodes.encode(out);
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        let map = Self { nodes: Message::decode(input)? };
        map.nodes.is_sorted_by(|(a, _), (b, _)| a < b).then_some(map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_stay_in_order_however_they_are_learnt() {
        let (mut ours, mut theirs) = (Map::<u8>::new(), Map::new());
        *ours.record(&Visit::builder().node(5).neighbours([9, 1]).build()) = 1;
        *theirs.record(&Visit::builder().node(9).neighbours([5, 3]).exit().build()) = 2;
        ours.merge(theirs, |note, other| *note += other);
        let notes: Vec<(u32, u8)> = ours.iter().map(|(node, note)| (node.into(), *note)).collect();
        assert_eq!(notes, [(1, 0), (3, 0), (5, 1), (9, 2)]);
        assert_eq!(ours.exits().collect::<Vec<_>>(), [9.into()]);
        assert_eq!(ours.note(4.into()), None);

        ours.nodes.swap(0, 1);
        assert_eq!(Map::<u8>::from_bytes(&ours.to_bytes()), None);
    }
}
