//! Bids as the textbook says for four bidders.

use botmark_sdk::game::*;
use rules::{Move, View};

/// Bids three quarters of a lot's worth.
#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, view: &View, _: &mut Seat) -> Move {
        Move::Bid(view.worth * 3 / 4)
    }
}
