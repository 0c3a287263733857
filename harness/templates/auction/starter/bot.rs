//! Your bidder.

use botmark_sdk::game::*;
use rules::{Move, View};

/// Each game has a new one. Give it fields for whatever it should remember between lots.
#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, _view: &View, _me: &mut Seat) -> Move {
        // This buys nothing. Try bidding a share of `view.worth`.
        Move::Pass
    }
}
