//! Wins if it can, blocks if it must, and otherwise plays at random.

mod search;

use botmark_sdk::game::*;
use rules::{Move, View};

#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, board: &View, me: &mut Seat) -> Move {
        search::best_move(board, 2, |_| 0, me.dice())
    }
}
