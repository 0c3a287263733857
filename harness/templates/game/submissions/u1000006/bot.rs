//! Plays out random games after each move, and takes the move that wins most of them.

use botmark_sdk::game::*;
use rules::{Board, Move, View};

const PLAYOUTS: usize = 1000;

/// Never asks how much fuel is left.
#[derive(Default)]
pub struct MyBot;

/// Who wins if both sides go on at random.
fn playout(mut board: Board, dice: &mut Dice) -> Option<usize> {
    while !board.is_over() {
        board = board.after(*dice.pick(&board.moves()));
    }
    board.winner()
}

impl Player<View, Move> for MyBot {
    fn choose(&mut self, board: &View, me: &mut Seat) -> Move {
        let mine = Some(me.number());
        let wins = |&column: &Move| {
            (0..PLAYOUTS).filter(|_| playout(board.after(column), me.dice()) == mine).count()
        };
        board.moves().into_iter().max_by_key(wins).unwrap()
    }
}
