//! Negamax with pruning, deepened while there is fuel for another level.

use botmark_sdk::game::*;
use rules::{Board, Move, View};

const ORDER: [usize; 7] = [3, 4, 2, 5, 1, 6, 0];
const INFINITY: i32 = 100_000;

/// Scores a position by its lines of two and three.
#[derive(Default)]
pub struct MyBot;

/// Counts neighbouring discs in every direction but up.
fn lines(discs: u64) -> i32 {
    let mut total = 0;
    for shift in [6, 7, 8] {
        let twos = discs & (discs >> shift);
        total += twos.count_ones() + 3 * (twos & (twos >> shift)).count_ones();
    }
    (total + 2 * (discs >> 21 & 63).count_ones()) as i32
}

/// The best score and move for the player to move, or `None` when the fuel is nearly gone.
fn negamax(board: Board, depth: i32, alpha: i32, beta: i32, me: &mut Seat) -> Option<(i32, Move)> {
    if board.winner().is_some() {
        return Some((-1000 - depth, 0));
    }
    if depth == 0 || board.is_over() {
        let mine = board.to_move();
        return Some((lines(board.discs(mine)) - lines(board.discs(1 - mine)), 0));
    }
    if depth > 1 && me.fuel_left() < 50_000 {
        return None;
    }
    let mut best = (-INFINITY, 0);
    for column in ORDER {
        if board.is_open(column) && best.0 < beta {
            let floor = alpha.max(best.0);
            let score = -negamax(board.after(column), depth - 1, -beta, -floor, me)?.0;
            if score > best.0 {
                best = (score, column);
            }
        }
    }
    Some(best)
}

impl Player<View, Move> for MyBot {
    fn choose(&mut self, board: &View, me: &mut Seat) -> Move {
        let finished = (1..20).map_while(|depth| negamax(*board, depth, -INFINITY, INFINITY, me));
        finished.last().map_or(board.moves()[0], |(_, column)| column)
    }
}
