//! What each family of maze looks like.

use super::Family;
use super::sketch::{DEADLY, Sketch, Spread};

/// Loses a little on average, so that wandering is fatal in the end.
const ROUGH: Spread = -9..=3;

pub fn sketch(family: Family, sketch: &mut Sketch) {
    match family {
        Family::DeadlyGrid => grid(sketch, 6),
        Family::Grid => grid(sketch, 0),
        Family::Tree => tree(sketch, 0),
        Family::Chords => tree(sketch, 5),
        Family::Toll => toll(sketch, 8..=14, -65..=-55),
        Family::SlowPump => toll(sketch, 1..=1, -50..=-40),
        Family::Decoys => decoys(sketch),
        Family::ThreeEntries => three_entries(sketch),
        Family::Shortcut => shortcut(sketch),
        Family::Drain => drain(sketch),
        Family::Dealer => dealer(sketch),
        Family::Market => market(sketch),
    }
}

fn grid(sketch: &mut Sketch, deadly: usize) {
    sketch.grid(6, 6, ROUGH);
    sketch.entry(0, 20..=30);
    let far = [23, 28, 29, 33, 34, 35];
    let exit = far[sketch.pick(0..far.len())];
    sketch.exit(exit);
    for node in sketch.plain_nodes(deadly) {
        sketch.adjust(node, DEADLY..=DEADLY);
    }
}

fn tree(sketch: &mut Sketch, chords: usize) {
    sketch.tree(30, 6, ROUGH);
    sketch.entry(0, 20..=30);
    sketch.exit(sketch.farthest_from(0));
    for _ in 0..chords {
        // Short chords keep the maze deep and its picture clear.
        let near = sketch.pick(1..22);
        let far = sketch.pick(near + 3..near + 9);
        match sketch.luck.below(2) {
            0 => sketch.draft.one_way(near, far),
            _ => sketch.draft.one_way(far, near),
        }
    }
}

fn toll(sketch: &mut Sketch, pump: Spread, toll: Spread) {
    let entry = sketch.node(0..=0);
    sketch.entry(entry, 30..=36);
    let rooms = sketch.tree(10, 4, -3..=-1);
    sketch.draft.one_way(entry, rooms.start);

    // The only way back costs what the entry gives, or the entry would be the better pump.
    let gift = sketch.draft.nodes[entry].adjustment;
    let gate = sketch.node(-gift..=-gift);
    sketch.draft.one_way(rooms.start, gate);
    sketch.draft.one_way(gate, entry);

    let pump_room = sketch.pick(rooms.start + 2..rooms.end);
    let pump = sketch.branch(pump_room, pump);
    sketch.draft.one_way(pump, pump);

    let toll = sketch.branch(rooms.end - 1, toll);
    let beyond = sketch.tree(4, 2, -2..=0);
    sketch.draft.two_way(toll, beyond.start);
    sketch.exit(beyond.end - 1);
    sketch.draft.one_way(beyond.end - 1, pump_room);
}

fn decoys(sketch: &mut Sketch) {
    let rooms = sketch.tree(22, 4, -7..=3);
    sketch.entry(rooms.start, 25..=35);
    sketch.exit(sketch.farthest_from(rooms.start));
    for (place, cost) in [(1..5, DEADLY..=DEADLY), (4..9, -65..=-55), (8..14, -45..=-35)] {
        let room = sketch.pick(place);
        let decoy = sketch.branch(room, cost);
        sketch.exit(decoy);
    }
}

fn three_entries(sketch: &mut Sketch) {
    sketch.grid(6, 5, -10..=2);
    for corner in [0, 5, 24] {
        sketch.entry(corner, 12..=24);
    }
    sketch.exit(29);
    for node in sketch.plain_nodes(3) {
        sketch.adjust(node, -40..=-25);
    }
}

fn shortcut(sketch: &mut Sketch) {
    let long_way = sketch.tree(15, 1, -4..=1);
    sketch.entry(long_way.start, 20..=28);
    sketch.exit(long_way.end - 1);
    let (near, far) = (sketch.pick(1..4), sketch.pick(11..14));
    let shortcut = sketch.branch(near, -55..=-40);
    sketch.draft.two_way(shortcut, far);
    for _ in 0..8 {
        let room = sketch.pick(1..long_way.end - 1);
        sketch.branch(room, ROUGH);
    }
}

/// The entry fills a bot up, so no cycle takes it above the level it started with.
fn drain(sketch: &mut Sketch) {
    sketch.grid(5, 5, -9..=-1);
    sketch.entry(0, 100..=100);
    sketch.exit(24);
}

fn dealer(sketch: &mut Sketch) {
    let size = sketch.pick(8..13);
    let ring = sketch.tree(size, 1, -1..=2);
    sketch.draft.two_way(ring.start, ring.end - 1);
    for _ in 0..size / 3 {
        let from = sketch.pick(ring.clone());
        let to = (from + sketch.pick(2..size - 1)) % size;
        sketch.draft.two_way(from, to);
    }
    // Enough to survive being cheated twice.
    sketch.entry(ring.start, 14..=16);
    for exit in sketch.plain_nodes(2) {
        sketch.exit(exit);
    }
}

/// Each exit is a dead end off a porch, where a family that stays meets its own members.
fn market(sketch: &mut Sketch) {
    let entry = sketch.node(0..=0);
    // Enough for a child at once.
    sketch.entry(entry, 20..=24);
    let ring = sketch.tree(7, 1, -3..=-1);
    sketch.draft.two_way(ring.start, ring.end - 1);
    for _ in 0..2 {
        let from = sketch.pick(0..ring.len());
        let to = (from + sketch.pick(2..ring.len() - 1)) % ring.len();
        sketch.draft.two_way(ring.start + from, ring.start + to);
    }
    // The entry's edges are one-way, or it would be the best place to stay.
    sketch.draft.one_way(ring.end - 1, entry);
    for gate in [ring.start + 1, ring.start + 4] {
        let porch = sketch.branch(gate, 0..=2);
        // With one gate, a bot that always takes its first edge would settle by chance half the time.
        sketch.draft.two_way(gate + 1, porch);
        sketch.draft.one_way(entry, porch);
        let exit = sketch.branch(porch, 11..=15);
        sketch.exit(exit);
    }
}
