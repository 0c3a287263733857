//! Alpha-beta search to a fixed depth, which the house bots share.

use botmark_sdk::game::Dice;
use rules::{Board, Move, ROWS, cell};

const WIN: i32 = 1000;
const BOTTOM_ROW: u64 = 0x0408_1020_4081;
const ALL_CELLS: u64 = BOTTOM_ROW * 0b11_1111;
const MIDDLE_FIRST: [Move; 7] = [3, 2, 4, 1, 5, 0, 6];

/// What a position is worth to the seat to move.
type Guess = fn(&Board) -> i32;

/// The best move when looking `depth` moves ahead. Luck settles ties.
pub fn best_move(board: &Board, depth: i32, guess: Guess, dice: &mut Dice) -> Move {
    let mut moves = board.moves();
    dice.shuffle(&mut moves);
    let mut best = (-2 * WIN, moves[0]);
    for column in moves {
        let worth = -value(&board.after(column), depth - 1, (-2 * WIN, -best.0), guess);
        if worth > best.0 {
            best = (worth, column);
        }
    }
    best.1
}

fn value(board: &Board, depth: i32, (mut low, high): (i32, i32), guess: Guess) -> i32 {
    if board.is_over() {
        return board.winner().map_or(0, |_| -WIN - depth);
    }
    if depth == 0 {
        return guess(board);
    }
    for &column in MIDDLE_FIRST.iter().filter(|&&column| board.is_open(column)) {
        low = low.max(-value(&board.after(column), depth - 1, (-high, -low), guess));
        if low >= high {
            break;
        }
    }
    low
}

/// Counts discs in the three middle columns, and in the very middle twice.
#[allow(dead_code, reason = "not every bot uses it")]
pub fn centrality(board: &Board) -> i32 {
    let middle = cell(3, ROWS) - cell(3, 0);
    let count = |seat| {
        let discs = board.discs(seat);
        (discs & (middle >> 7 | middle | middle << 7)).count_ones() + (discs & middle).count_ones()
    };
    count(board.to_move()) as i32 - count(1 - board.to_move()) as i32
}

/// Adds the empty cells at which each seat would make four, across or diagonally.
#[allow(dead_code, reason = "not every bot uses it")]
pub fn threats(board: &Board) -> i32 {
    let taken = board.discs(0) | board.discs(1);
    // One that can be played at once would only be blocked.
    let empty = ALL_CELLS & !(taken | (taken + BOTTOM_ROW));
    let count = |seat| {
        let discs = board.discs(seat);
        let gaps = |step: u32| {
            let (up, down) = (|by: u32| discs << (by * step), |by: u32| discs >> (by * step));
            up(1) & up(2) & (up(3) | down(1)) | down(1) & down(2) & (down(3) | up(1))
        };
        ((gaps(6) | gaps(7) | gaps(8)) & empty).count_ones() as i32
    };
    centrality(board) + 3 * (count(board.to_move()) - count(1 - board.to_move()))
}
