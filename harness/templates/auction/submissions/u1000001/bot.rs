//! Wants a small profit on every lot.

use botmark_sdk::game::*;
use rules::{Move, View};

/// Bids just under a lot's worth.
#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, view: &View, _: &mut Seat) -> Move {
        Move::Bid(view.worth.saturating_sub(3))
    }
}
