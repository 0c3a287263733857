use botmark_sdk::game::*;
use rules::{Move, View};

#[derive(Default)]
pub struct MyBot;

impl Player<View, Move> for MyBot {
    fn choose(&mut self, board: &View, me: &mut Seat) -> Move {
        for c in board.moves() {
            if board.after(c).winner().is_some() {
                return c;
            }
        }
        // the middle is best
        2 + me.dice().below(3)
    }
}
