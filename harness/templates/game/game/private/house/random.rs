//! Plays any open column.

use botmark_sdk::game::*;
use rules::{Move, View};

#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, board: &View, me: &mut Seat) -> Move {
        *me.dice().pick(&board.moves())
    }
}
