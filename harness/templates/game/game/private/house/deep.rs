//! Looks four moves ahead, and sets up threats.

mod search;

use botmark_sdk::game::*;
use rules::{Move, View};

#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, board: &View, me: &mut Seat) -> Move {
        search::best_move(board, 4, search::threats, me.dice())
    }
}
