//! Always drives to the nearest town that is left.

use botmark_sdk::game::*;
use rules::{Move, View, distance};

/// Starts from town 0.
#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, view: &View, _me: &mut Seat) -> Move {
        let mut route: Move = (0..view.towns.len()).collect();
        for stop in 1..route.len() {
            let here = view.towns[route[stop - 1]];
            let away = |town: &usize| distance(here, view.towns[*town]);
            route[stop..].sort_by(|a, b| away(a).total_cmp(&away(b)));
        }
        route
    }
}
