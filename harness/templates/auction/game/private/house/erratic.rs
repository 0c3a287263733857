//! Bids anything up to what a lot is worth.

use botmark_sdk::game::*;
use rules::{Move, View};

#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, view: &View, me: &mut Seat) -> Move {
        Move::Bid(me.dice().below(view.worth as usize + 1) as u32)
    }
}
