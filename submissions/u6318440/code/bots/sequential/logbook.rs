//! Each node keeps the shortest path to an exit that any bot has brought to it.

use botmark_sdk::prelude::*;

message! {
    /// What is kept at each node.
    #[derive(Default)]
    pub struct Page {
        /// How many times each way on has been taken.
        pub taken: Vec<u32>,
        /// The shortest known path from this node to an exit.
        pub way_out: Option<Vec<NodeId>>,
    }
}

/// Remembers the way out of the previous node, to extend it by one step.
#[derive(Default)]
pub struct Logbook {
    carried: Option<Vec<NodeId>>,
    entry: Option<NodeId>,
}

impl Logbook {
    /// The bot's entry, if it is one move away.
    pub fn start(&mut self, here: &Visit) -> Option<NodeId> {
        let entry = *self.entry.get_or_insert(here.node());
        here.neighbours().contains(&entry).then_some(entry)
    }

    /// Reads the page here, and shortens its way out if the bot knows better.
    pub fn open(&mut self, here: &Visit) -> Page {
        let mut page: Page = here.read().unwrap_or_default();
        page.taken.resize(here.neighbours().len(), 0);
        if here.is_exit() {
            page.way_out = Some(Vec::new());
        }
        if let Some(path) = self.carried.take() {
            let is_shorter = page.way_out.as_ref().is_none_or(|old| path.len() < old.len());
            if is_shorter && here.neighbours().contains(&path[0]) {
                page.way_out = Some(path);
            }
        }
        self.carried = page.way_out.as_ref().map(|path| [&[here.node()], &path[..]].concat());
        page
    }
}

impl Page {
    /// Takes the way on that has been taken least.
    pub fn explore(&mut self, here: &Visit) -> Move {
        let Some(way) = (0..self.taken.len()).min_by_key(|&way| self.taken[way]) else {
            return Move::Leave;
        };
        self.taken[way] += 1;
        Move::To(here.neighbours()[way])
    }

    /// The next step of the way out, if one is known.
    pub fn head_out(&self) -> Option<Move> {
        self.way_out.as_ref().map(|path| path.first().map_or(Move::Leave, |&next| Move::To(next)))
    }
}
