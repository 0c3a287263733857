//! Plain minimax, four moves deep.

use botmark_sdk::game::*;
use rules::{Board, COLUMNS, Move, View};

const DEPTH: i32 = 4;

/// Prefers the middle among moves that look alike.
#[derive(Default)]
pub struct MyBot;

/// Above 0 if the player who has just moved can force a win, and below 0 if the other can.
fn outcome(board: &Board, depth: i32) -> i32 {
    if board.winner().is_some() {
        return depth;
    }
    if depth == 1 {
        return 0;
    }
    let replies = (0..COLUMNS).filter(|&column| board.is_open(column));
    -replies.map(|column| outcome(&board.after(column), depth - 1)).max().unwrap_or(0)
}

impl Player<View, Move> for MyBot {
    fn choose(&mut self, board: &View, _me: &mut Seat) -> Move {
        let rank = |&column: &Move| (outcome(&board.after(column), DEPTH), 3 - column.abs_diff(3));
        board.moves().into_iter().max_by_key(rank).unwrap()
    }
}
