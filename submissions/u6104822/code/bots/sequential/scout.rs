//! Explores one room at a time, returning to base after each.

use botmark_sdk::prelude::*;

use super::atlas::{Atlas, Way};

/// After this many blind steps with no news, a room is taken to be a trap.
const GIVE_UP: u8 = 2;

/// The state of one generation.
#[derive(Default)]
pub struct Scout {
    atlas: Atlas,
    base: Option<NodeId>,
    level: u8,
    route: Vec<NodeId>,
    is_finishing: bool,
}

impl Scout {
    /// Follows the current route, planning a new one when it runs out.
    pub fn step(&mut self, here: &Visit, hurry: bool) -> Move {
        let before = std::mem::replace(&mut self.level, here.resources());
        if self.route.is_empty() && !self.is_finishing {
            self.atlas.update(here, before);
            self.route = self.plan(here, hurry).steps;
            self.route.reverse();
            here.write(&self.atlas);
        }
        match self.route.pop() {
            Some(next) => Move::To(next),
            None if here.is_exit() => Move::Leave,
            None => Move::To(here.neighbours()[here.random_below(here.neighbours().len())]),
        }
    }

    /// Home if away, then a new room if there is time, and otherwise out.
    fn plan(&mut self, here: &Visit, hurry: bool) -> Way {
        let base = *self.base.get_or_insert(here.node());
        if here.generation() + 6 < here.generations() {
            let ways = self.atlas.ways(here, false);
            let home = &ways[self.atlas.place(base)];
            if base != here.node() && home.level > 0 {
                return home.clone();
            }
            if let Some(way) = self.gamble(&ways) {
                return way;
            }
        }
        self.is_finishing = true;
        let ways = self.atlas.ways(here, hurry).into_iter().zip(&self.atlas.rooms);
        let exits = ways.filter(|(_, room)| room.is_exit).map(|(way, _)| way);
        exits.max_by_key(|way| way.level).unwrap_or_default()
    }

    /// Picks the unknown room that has been tried least, and counts the try.
    fn gamble(&mut self, ways: &[Way]) -> Option<Way> {
        let rooms = self.atlas.rooms.iter_mut().zip(ways);
        let (room, way) = rooms
            .filter(|(room, way)| room.effect == Adjustment::Unknown && way.level > 0)
            .min_by_key(|(room, way)| (room.gambles, way.steps.len()))?;
        room.gambles = room.gambles.saturating_add(1);
        (room.gambles <= GIVE_UP).then(|| way.clone())
    }
}
