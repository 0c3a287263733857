//! Reads a game's columns from each line, and prints what the referee makes of every position.

use botmark_sdk::game::{Dice, Game, Setup, Turn};
use referee::State;

fn replayed(columns: &[usize]) -> State {
    let mut dice = Dice::new(0);
    let mut game = State::new(&Setup::new(2).with_setting("opening", 0), &mut dice);
    for (turn, &column) in columns.iter().enumerate() {
        game.play(turn % 2, column, &mut dice).unwrap();
    }
    game
}

fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let columns = Vec::from_iter(line.split_whitespace().map(|word| word.parse().unwrap()));
        for played in (0..=columns.len()).map(|length| &columns[..length]) {
            let game = replayed(played);
            let board = game.view(0);
            for (row, column) in (0..6).rev().flat_map(|row| (0..7).map(move |it| (row, it))) {
                print!("{}", board.at(column, row).map_or('.', |seat| ['x', 'o'][seat]));
            }
            match game.turn() {
                Turn::Of(seat) => {
                    let accepts =
                        |&it: &usize| replayed(played).play(seat, it, &mut Dice::new(0)).is_ok();
                    let legal = Vec::from_iter((0..9).filter(accepts));
                    assert_eq!(legal, board.moves());
                    println!(" seat {seat} {legal:?}");
                }
                Turn::Over(scores) => println!(" over {scores:?}"),
                Turn::Together(_) => unreachable!(),
            }
        }
    }
}
