//! Routing tables, as in a network: no map, only what each level is worth at each node.

use botmark_sdk::prelude::*;

/// One slot for every level from 0 to 100.
const LEVELS: usize = 101;

message! {
    /// What a bot with a given level can expect from a node.
    #[derive(Clone, Copy)]
    struct Prospect {
        /// The worth of the best known ending, less one for each move to it; 0 if there is none.
        worth: u16,
        /// The position of the neighbour to go to.
        door: u8,
    }

    /// The message at a node.
    struct Table {
        /// What entering this node does to the level.
        effect: Adjustment,
        /// Indexed by level.
        prospects: Vec<Prospect>,
        /// By door: how much it has been used.
        wear: Vec<u16>,
        /// The latest news of which nodes are safe.
        gossip: Gossip,
    }

    /// Copied from node to node by every bot.
    #[derive(Clone, Default)]
    struct Gossip {
        /// Nodes that some bot has lived to write on.
        safe: Vec<NodeId>,
        /// Nodes that some bot has stepped into blind.
        risked: Vec<NodeId>,
    }
}

/// Stands for leaving, in place of a door.
const LEAVE: u8 = u8::MAX;

/// Extra wear for a door that a bot went through and was never heard of again.
const RISK: u16 = 25;

/// Walks about for most generations, carrying each table one step back.
#[derive(Default)]
pub struct Router {
    level: u8,
    previous: Option<(NodeId, Table)>,
    entry: Option<NodeId>,
}

impl Router {
    /// Takes one turn. `worth` says how good it is to leave with a level.
    pub fn route(&mut self, here: &Visit, worth: fn(u8) -> u16) -> Move {
        let mut table = here.read().unwrap_or_else(|| Table::new(here, worth));
        table.effect.refine(Adjustment::observed(self.level, here.resources()));
        self.level = here.resources();
        self.learn_from_previous(here, &mut table);
        let best = table.prospects[usize::from(self.level)];
        let is_exploring = here.generation() + 8 < here.generations() && here.moves_made() < 150;
        let door =
            if best.worth > 0 && !is_exploring { best.door } else { self.roam(here, &mut table) };
        here.write(&table);
        self.previous = Some((here.node(), table));
        here.neighbours().get(usize::from(door)).map_or(Move::Leave, |&next| Move::To(next))
    }

    /// Improves this node's table with the one that the bot has just come from.
    fn learn_from_previous(&mut self, here: &Visit, table: &mut Table) {
        add(&mut table.gossip.safe, &[here.node()]);
        let Some((node, theirs)) = &self.previous else { return };
        add(&mut table.gossip.safe, &theirs.gossip.safe);
        add(&mut table.gossip.risked, &theirs.gossip.risked);
        table.gossip.risked.retain(|node| table.gossip.safe.binary_search(node).is_err());
        let Some(door) = here.neighbours().iter().position(|other| other == node) else { return };
        for level in 1..LEVELS {
            let there = theirs.prospects[usize::from(theirs.effect.worst_case(level as u8))];
            if there.worth > table.prospects[level].worth + 1 {
                table.prospects[level] = Prospect { worth: there.worth - 1, door: door as u8 };
            }
        }
    }

    /// Refills at the entry when it is near, and otherwise takes the least worn door.
    fn roam(&mut self, here: &Visit, table: &mut Table) -> u8 {
        let entry = *self.entry.get_or_insert(here.node());
        let is_refill = |node: NodeId| {
            (node == entry && self.level < 85) || (node == here.node() && self.level < 100)
        };
        if let Some(door) = here.neighbours().iter().position(|&node| is_refill(node)) {
            return door as u8;
        }
        let risk = |door: usize| u16::from(table.gossip.risked.contains(&here.neighbours()[door]));
        let cost = |&door: &usize| table.wear[door] + RISK * risk(door);
        let Some(door) = (0..table.wear.len()).min_by_key(cost) else { return LEAVE };
        table.wear[door] += 1 + RISK * risk(door);
        add(&mut table.gossip.risked, &[here.neighbours()[door]]);
        door as u8
    }
}

/// Puts nodes into a sorted list, each at most once.
fn add(list: &mut Vec<NodeId>, nodes: &[NodeId]) {
    for node in nodes {
        if let Err(place) = list.binary_search(node) {
            list.insert(place, *node);
        }
    }
}

impl Table {
    /// The table of a node that nobody has written on: only leaving is worth anything.
    fn new(here: &Visit, worth: fn(u8) -> u16) -> Self {
        let leaving = |level: u8| if here.is_exit() && level > 0 { worth(level) } else { 0 };
        let levels = 0..=MAX_RESOURCES;
        Self {
            effect: Adjustment::Unknown,
            prospects: levels
                .map(|level| Prospect { worth: leaving(level), door: LEAVE })
                .collect(),
            wear: vec![0; here.neighbours().len()],
            gossip: Gossip::default(),
        }
    }
}
