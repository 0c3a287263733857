//! The referee of Connect Four. Students never see this folder.

use botmark_sdk::game::*;
use rules::{Board, COLUMNS, Move, ROWS, View};

#[cfg(test)]
mod tests;

/// One game.
pub struct State(Board);

impl Game for State {
    type View = View;
    type Move = Move;

    /// Without a random opening, two bots that use no luck would play the same game every time.
    fn new(setup: &Setup, dice: &mut Dice) -> Self {
        let mut board = Board::default();
        for _ in 0..setup.setting::<usize>("opening") {
            let next = board.after(*dice.pick(&board.moves()));
            if !next.is_over() {
                board = next;
            }
        }
        Self(board)
    }

    fn turn(&self) -> Turn {
        match self.0.winner() {
            Some(0) => Turn::Over(vec![1.0, 0.0]),
            Some(_) => Turn::Over(vec![0.0, 1.0]),
            None if self.0.is_over() => Turn::Over(vec![0.5, 0.5]),
            None => Turn::Of(self.0.to_move()),
        }
    }

    fn view(&self, _seat: usize) -> View {
        self.0
    }

    fn play(&mut self, _seat: usize, column: Move, _: &mut Dice) -> Result<(), String> {
        if !self.0.is_open(column) {
            return Err(format!("the open columns are {:?}", self.0.moves()));
        }
        self.0 = self.0.after(column);
        Ok(())
    }

    fn draw(board: &View) -> Picture {
        let (width, height) = (COLUMNS as f64, ROWS as f64);
        let mut picture = Picture::new(width, height + 1.0);
        picture.rect(0.0, 0.0, width, height, Colour::Blue);
        for column in 0..COLUMNS {
            let x = column as f64 + 0.5;
            for row in 0..ROWS {
                let disc = board.at(column, row).map(|seat| [Colour::Red, Colour::Yellow][seat]);
                picture.circle(x, height - 0.5 - row as f64, 0.4, disc.unwrap_or(Colour::White));
            }
            picture.text(x, height + 0.5, 0.5, Colour::Black, column);
        }
        picture.caption("Seat 0 is red, and seat 1 is yellow.");
        picture
    }
}
