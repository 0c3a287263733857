//! The map that generations hand down, by leaving a copy at every node they pass.

use botmark_sdk::prelude::*;

message! {
    /// What the generations so far know of one node.
    #[derive(Clone, Copy, Default)]
    pub struct Note {
        /// Its effect on a bot's level, as far as that has been seen.
        pub adjustment: Adjustment,
        /// The highest level that a bot has set out to try it with, and how many did so. The dead
        /// cannot write, so attempts on a node that is still unvisited are the only sign of danger.
        pub boldest: (u8, u8),
    }
}

/// This bot's copy of the shared map.
#[derive(Default)]
pub struct Knowledge {
    map: Map<Note>,
    /// The map as bytes, kept because encoding it on every turn would waste fuel.
    encoded: Option<Vec<u8>>,
}

impl Knowledge {
    /// Everything learnt so far, by this bot or from messages.
    pub fn map(&self) -> &Map<Note> {
        &self.map
    }

    /// Takes in the message at this node, and says whether it showed anything new of the maze.
    pub fn read(&mut self, here: &Visit) -> bool {
        if self.encoded.as_deref() == Some(here.message()) {
            return false;
        }
        let Some(found) = here.read::<Map<Note>>() else { return false };
        let mut is_news = false;
        self.map.merge(found, |mine, theirs| {
            is_news |= mine.refine(theirs.adjustment);
            mine.boldest = mine.boldest.max(theirs.boldest);
        });
        self.encoded = None;
        is_news
    }

    /// Records an arrival that began with `level_before`, and says whether it was news.
    pub fn observe(&mut self, here: &Visit, level_before: u8) -> bool {
        let observed = Adjustment::observed(level_before, here.resources());
        let is_news = self.map.record(here).refine(observed);
        if is_news {
            self.encoded = None;
        }
        is_news
    }

    /// Notes that this bot is setting out to step into an unexplored node with `level`.
    pub fn log_attempt(&mut self, node: NodeId, level: u8) {
        let note = self.map.note_mut(node);
        note.boldest = (level.max(note.boldest.0), note.attempts(level).saturating_add(1));
        self.encoded = None;
    }

    /// Leaves the map at this node, unless the copy there is already up to date.
    pub fn publish(&mut self, here: &Visit) {
        let encoded = self.encoded.get_or_insert_with(|| self.map.to_bytes());
        if encoded != here.message() {
            here.leave_message(encoded);
        }
    }
}

impl Note {
    /// The attempts that should worry a bot with `level`: a toll that killed poorer bots may not.
    pub fn attempts(&self, level: u8) -> u8 {
        let (tried_with, count) = self.boldest;
        if level > tried_with { 0 } else { count }
    }

    /// Narrows the adjustment, and says whether that changed it.
    fn refine(&mut self, evidence: Adjustment) -> bool {
        let before = self.adjustment;
        self.adjustment.refine(evidence);
        self.adjustment != before
    }
}
