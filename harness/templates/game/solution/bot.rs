//! Iterative deepening: alpha-beta search, a move deeper each time, until the fuel runs low.

use botmark_sdk::game::*;
use rules::{Board, Move, View};

const WIN: i32 = 10_000;
const MIDDLE_FIRST: [Move; 7] = [3, 2, 4, 1, 5, 0, 6];
/// Enough fuel to finish the last two levels of a search, and answer.
const RESERVE: u64 = 40_000;

const BOTTOM_ROW: u64 = 0x0000_0408_1020_4081;
const ALL_CELLS: u64 = BOTTOM_ROW * 0b11_1111;
const MIDDLE_COLUMN: u64 = 0b11_1111 << 21;
const INNER_CELLS: u64 = (0b01_1110 << 14) | (0b01_1110 << 21) | (0b01_1110 << 28);
/// When the board fills up, these rows fall to seat 0 and to seat 1.
const OWN_ROWS: [u64; 2] = [BOTTOM_ROW * 0b01_0101, BOTTOM_ROW * 0b10_1010];

/// Searches as deep as its fuel allows.
#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, board: &View, me: &mut Seat) -> Move {
        let mut moves: Vec<Move> = MIDDLE_FIRST.into();
        moves.retain(|&column| board.is_open(column));
        for depth in 1..42 {
            match promote_best(board, &mut moves, depth, me) {
                Some(worth) if worth.abs() < WIN => {}
                _ => break,
            }
        }
        moves[0]
    }
}

/// Puts the best of `moves` first, and gives its worth. `None` if the fuel ran low first.
fn promote_best(board: &Board, moves: &mut [Move], depth: i32, me: &mut Seat) -> Option<i32> {
    let mut best = -2 * WIN;
    for index in 0..moves.len() {
        let worth = -search(&board.after(moves[index]), depth - 1, (-2 * WIN, -best), me)?;
        if worth > best {
            best = worth;
            moves[..=index].rotate_right(1);
        }
    }
    Some(best)
}

/// What a position is worth to the seat to move, if that lies between `low` and `high`.
fn search(board: &Board, depth: i32, (mut low, high): (i32, i32), me: &mut Seat) -> Option<i32> {
    if board.is_over() {
        return Some(board.winner().map_or(0, |_| -WIN - depth - 1));
    }
    let mover = board.to_move();
    let taken = board.discs(0) | board.discs(1);
    let playable = (taken + BOTTOM_ROW) & ALL_CELLS;
    let own = threats(board.discs(mover)) & !taken;
    let theirs = threats(board.discs(1 - mover)) & !taken;
    if own & playable != 0 {
        return Some(WIN + depth);
    }
    // A threat must be blocked, and no disc may go just below one.
    let forced = theirs & playable;
    let safe = if forced == 0 { playable } else { forced } & !(theirs >> 1);
    if safe == 0 || forced.count_ones() > 1 {
        return Some(-WIN - depth);
    }
    if depth == 0 && forced == 0 {
        return Some(promise(board, mover, own) - promise(board, 1 - mover, theirs));
    }
    if (depth >= 2 || forced != 0) && me.fuel_left() < RESERVE {
        return None;
    }
    let deeper = depth - i32::from(forced == 0);
    for &column in MIDDLE_FIRST.iter().filter(|&&column| safe & (0b11_1111 << (7 * column)) != 0) {
        low = low.max(-search(&board.after(column), deeper, (-high, -low), me)?);
        if low >= high {
            break;
        }
    }
    Some(low)
}

/// How well a seat stands, by its threats and its hold on the middle.
fn promise(board: &Board, seat: usize, threats: u64) -> i32 {
    let count = |cells: u64| cells.count_ones() as i32;
    let discs = board.discs(seat);
    let hold = count(discs & MIDDLE_COLUMN) + count(discs & INNER_CELLS);
    2 * hold + 4 * count(threats) + 10 * count(threats & OWN_ROWS[seat])
}

/// The cells that would give `discs` four in a line.
fn threats(discs: u64) -> u64 {
    let along = |step: u32| {
        let before = (discs << step) & (discs << (2 * step));
        let beyond = (discs >> step) & (discs >> (2 * step));
        before & (discs << (3 * step) | discs >> step)
            | beyond & (discs >> (3 * step) | discs << step)
    };
    (along(1) | along(6) | along(7) | along(8)) & ALL_CELLS
}
