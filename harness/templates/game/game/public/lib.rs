//! The rules of Connect Four. Bots may use all of this, to search ahead.

use botmark_sdk::game::message;

/// What a bot is shown: everything.
pub type View = Board;
/// The column to drop a disc in, from 0 on the left.
pub type Move = usize;

/// How wide the board is.
pub const COLUMNS: usize = 7;
/// How tall the board is.
pub const ROWS: usize = 6;

message! {
    /// A position. The default is the empty board.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Board {
        discs: [u64; 2],
        to_move: usize,
    }
}

/// The bit that stands for a cell, with row 0 at the bottom. Each column has a spare bit on top,
/// so a shift by 1, 6, 7 or 8 moves a cell along a line and never round an edge.
#[inline]
pub const fn cell(column: usize, row: usize) -> u64 {
    1 << (column * (ROWS + 1) + row)
}

impl Board {
    /// The seat whose turn it is: 0 or 1.
    pub fn to_move(&self) -> usize {
        self.to_move
    }

    /// A seat's discs, with a bit for each [`cell`].
    #[inline]
    pub fn discs(&self, seat: usize) -> u64 {
        self.discs[seat]
    }

    /// The seat whose disc is in a cell.
    pub fn at(&self, column: usize, row: usize) -> Option<usize> {
        (0..2).find(|&seat| self.discs[seat] & cell(column, row) != 0)
    }

    /// Whether there is such a column, with room in it.
    #[inline]
    pub fn is_open(&self, column: usize) -> bool {
        column < COLUMNS && (self.discs[0] | self.discs[1]) & cell(column, ROWS - 1) == 0
    }

    /// The columns with room in them, from the left.
    pub fn moves(&self) -> Vec<Move> {
        (0..COLUMNS).filter(|&column| self.is_open(column)).collect()
    }

    /// The position once the seat to move has played a column, which must be open.
    #[inline]
    pub fn after(mut self, column: Move) -> Self {
        let taken = self.discs[0] | self.discs[1];
        // The sum carries up the column, to its first free cell.
        self.discs[self.to_move] |= (taken + cell(column, 0)) & !taken;
        self.to_move = 1 - self.to_move;
        self
    }

    /// The seat that has just made four in a line, if it has.
    #[inline]
    pub fn winner(&self) -> Option<usize> {
        let seat = 1 - self.to_move;
        let has_four = |step: u32| {
            let pairs = self.discs[seat] & (self.discs[seat] >> step);
            pairs & (pairs >> (2 * step)) != 0
        };
        (has_four(1) || has_four(6) || has_four(7) || has_four(8)).then_some(seat)
    }

    /// Whether someone has won, or the board is full.
    #[inline]
    pub fn is_over(&self) -> bool {
        let discs = (self.discs[0] | self.discs[1]).count_ones();
        discs as usize == COLUMNS * ROWS || self.winner().is_some()
    }
}
