//! Your Connect Four bot.

use botmark_sdk::game::*;
use rules::{Move, View};

/// Each game has a new one. Give it fields for whatever it should remember between moves.
#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, board: &View, _me: &mut Seat) -> Move {
        // This takes the leftmost column. Start by looking for a move that wins at once:
        // `board.after(column).winner()` tells you.
        board.moves()[0]
    }
}
