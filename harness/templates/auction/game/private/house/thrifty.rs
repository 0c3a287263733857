//! Bids half of what a lot is worth.

use botmark_sdk::game::*;
use rules::{Move, View};

#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, view: &View, _: &mut Seat) -> Move {
        Move::Bid(view.worth / 2)
    }
}
