//! Untangles a route, then shakes and untangles it again for as long as the fuel lasts.

use botmark_sdk::game::*;
use rules::{Move, Town, View, distance, length};

/// Enough fuel to untangle a route once more.
const RESERVE: u64 = 30_000_000;
const MOST_SHAKES: usize = 300;

/// Keeps the shortest route that it finds.
#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, view: &View, me: &mut Seat) -> Move {
        let towns = &view.towns;
        let mut best: Move = (0..towns.len()).collect();
        while untangle(towns, &mut best) {}
        for _ in 0..MOST_SHAKES {
            if me.fuel_left() < RESERVE {
                break;
            }
            let mut route = shaken(&best, me.dice());
            while untangle(towns, &mut route) {}
            if length(towns, &route) < length(towns, &best) {
                best = route;
            }
        }
        best
    }
}

/// The route with two neighbouring stretches swapped.
fn shaken(route: &[usize], dice: &mut Dice) -> Move {
    let mut cuts = [0; 3].map(|_| dice.below(route.len()));
    cuts.sort_unstable();
    let mut route = route.to_vec();
    route[cuts[0]..cuts[2]].rotate_left(cuts[1] - cuts[0]);
    route
}

/// Reverses each stretch that is shorter backwards, and says whether there was one.
fn untangle(towns: &[Town], route: &mut [usize]) -> bool {
    let mut has_changed = false;
    for first in 1..route.len() {
        for last in first + 1..route.len() {
            let [before, start, end, after] =
                [first - 1, first, last, (last + 1) % route.len()].map(|stop| towns[route[stop]]);
            let now = distance(before, start) + distance(end, after);
            if distance(before, end) + distance(start, after) < now - 1e-9 {
                route[first..=last].reverse();
                has_changed = true;
            }
        }
    }
    has_changed
}
