//! Your route planner.

use botmark_sdk::game::*;
use rules::{Move, View};

/// Each case has a new one.
#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, view: &View, _me: &mut Seat) -> Move {
        // This visits the towns as they are listed. Try always driving to the nearest.
        (0..view.towns.len()).collect()
    }
}
