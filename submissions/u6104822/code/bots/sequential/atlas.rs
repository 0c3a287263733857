//! A list of rooms that is copied to every node, and route finding over it.

use botmark_sdk::prelude::*;

/// No route is planned further ahead than this.
const HORIZON: usize = 250;

message! {
    /// One node of the maze.
    #[derive(Clone)]
    pub struct Room {
        /// The node that this room stands for.
        pub id: NodeId,
        /// What entering does to the level.
        pub effect: Adjustment,
        /// The neighbours; empty until a bot has been inside.
        pub doors: Vec<NodeId>,
        /// Whether a bot may leave from here.
        pub is_exit: bool,
        /// How often a bot has stepped in blind.
        pub gambles: u8,
    }

    /// Every room heard of, sorted by id.
    #[derive(Default)]
    pub struct Atlas {
        /// The rooms, whether entered or only seen through a door.
        pub rooms: Vec<Room>,
    }
}

/// The best known way into one room.
#[derive(Clone, Default)]
pub struct Way {
    /// The level after the last step, or before it if the room is unknown.
    pub level: u8,
    /// The nodes to walk through.
    pub steps: Vec<NodeId>,
}

impl Atlas {
    /// The room for `id`, added if it is new.
    pub fn room(&mut self, id: NodeId) -> &mut Room {
        let place = self.place(id);
        if self.rooms.get(place).is_none_or(|room| room.id != id) {
            let effect = Adjustment::Unknown;
            self.rooms
                .insert(place, Room { id, effect, doors: vec![], is_exit: false, gambles: 0 });
        }
        &mut self.rooms[place]
    }

    /// Adds the message at this node and what the bot can see for itself.
    pub fn update(&mut self, here: &Visit, before: u8) {
        for theirs in here.read::<Atlas>().unwrap_or_default().rooms {
            let mine = self.room(theirs.id);
            mine.effect.refine(theirs.effect);
            mine.gambles = mine.gambles.max(theirs.gambles);
            mine.is_exit |= theirs.is_exit;
            if mine.doors.is_empty() {
                mine.doors = theirs.doors;
            }
        }
        for &door in here.neighbours() {
            self.room(door);
        }
        let room = self.room(here.node());
        room.effect.refine(Adjustment::observed(before, here.resources()));
        room.doors = here.neighbours().to_vec();
        room.is_exit = here.is_exit();
    }

    /// The richest way into each room. With `hurry`, it stops as soon as an exit is reached.
    pub fn ways(&self, here: &Visit, hurry: bool) -> Vec<Way> {
        let mut ways = vec![Way::default(); self.rooms.len()];
        let start = self.place(here.node());
        ways[start].level = here.resources();
        let mut improved = vec![start];
        for _ in 0..HORIZON {
            if hurry && improved.iter().any(|&place| self.rooms[place].is_exit) {
                break;
            }
            let wave: Vec<_> = improved.drain(..).map(|from| (from, ways[from].clone())).collect();
            for (from, way) in wave {
                improved.extend(self.relax(from, &way, &mut ways));
            }
        }
        ways
    }

    /// Tries each door of one room, and lists the rooms whose way got better.
    fn relax(&self, from: usize, way: &Way, ways: &mut [Way]) -> Vec<usize> {
        let mut improved = Vec::new();
        for &door in &self.rooms[from].doors {
            let place = self.place(door);
            let level = match self.rooms[place].effect {
                Adjustment::Unknown => way.level,
                effect => effect.worst_case(way.level),
            };
            if level > ways[place].level {
                ways[place] = Way { level, steps: [&way.steps[..], &[door]].concat() };
                improved.push(place);
            }
        }
        improved
    }

    /// Where `id` is in the list, or would go.
    pub fn place(&self, id: NodeId) -> usize {
        self.rooms.partition_point(|room| room.id < id)
    }
}
