//! Looks at each move and each reply to it.

use botmark_sdk::game::*;
use rules::{Board, Move, View};

/// Wins when it can, and gives no win away.
#[derive(Default)]
pub struct MyBot;

/// A move that wins at once.
fn winning_move(board: &Board) -> Option<Move> {
    board.moves().into_iter().find(|&column| board.after(column).winner().is_some())
}

impl Player<View, Move> for MyBot {
    fn choose(&mut self, board: &View, me: &mut Seat) -> Move {
        if let Some(column) = winning_move(board) {
            return column;
        }
        let mut safe = board.moves();
        safe.retain(|&column| winning_move(&board.after(column)).is_none());
        if safe.is_empty() {
            return board.moves()[0];
        }
        // Of two picks, the one nearer the middle.
        let picks = [*me.dice().pick(&safe), *me.dice().pick(&safe)];
        if picks[0].abs_diff(3) < picks[1].abs_diff(3) { picks[0] } else { picks[1] }
    }
}
