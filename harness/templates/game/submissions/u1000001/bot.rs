//! Drops its discs anywhere.

use botmark_sdk::game::*;
use rules::{Move, View};

/// Trusts to luck.
#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, board: &View, me: &mut Seat) -> Move {
        let open = board.moves();
        open[me.dice().below(open.len())]
    }
}
