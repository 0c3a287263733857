//! Bids all that a lot is worth, and so never profits.

use botmark_sdk::game::*;
use rules::{Move, View};

#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, view: &View, _: &mut Seat) -> Move {
        Move::Bid(view.worth)
    }
}
