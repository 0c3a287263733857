//! Negamax with pruning, deepened while there is fuel for another level.

use botmark_sdk::game::*;
use rules::{Board, Move, View};

const ORDER: [usize; 7] = [3, 4, 2, 5, 1, 6, 0];
const CELLS: u64 = 0xFDFB_F7EF_DFBF;
const INFINITY: i32 = 100_000;

/// Scores a position by its open lines of three.
#[derive(Default)]
pub struct MyBot;

/// Counts the lines of four in which a seat has three discs and the other has none.
fn lines(board: &Board, seat: usize) -> i32 {
    let discs = board.discs(seat);
    let usable = CELLS & !board.discs(1 - seat);
    let mut total = (discs & CELLS << 21 & CELLS >> 21).count_ones();
    for shift in [6, 7, 8] {
        let open = usable & usable >> shift & usable >> (2 * shift) & usable >> (3 * shift);
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|step| discs >> (step * shift));
        let threes = first & second & (third | fourth) | third & fourth & (first | second);
        total += 2 * (open & threes).count_ones();
    }
    total as i32
}

/// The best score and move for the player to move, or `None` when the fuel is nearly gone.
fn negamax(board: Board, depth: i32, alpha: i32, beta: i32, me: &mut Seat) -> Option<(i32, Move)> {
    if board.winner().is_some() {
        return Some((-1000 - depth, 0));
    }
    if depth == 0 || board.is_over() {
        let mine = board.to_move();
        return Some((lines(&board, mine) - lines(&board, 1 - mine), 0));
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
