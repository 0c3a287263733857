//! Native tests, for `cargo test` in the course's folder.

use super::*;

/// How many ways there are to play `depth` more moves.
fn positions(board: Board, depth: u32) -> u64 {
    match depth {
        0 => 1,
        _ if board.is_over() => 0,
        _ => board.moves().iter().map(|&column| positions(board.after(column), depth - 1)).sum(),
    }
}

#[test]
fn the_positions_at_each_depth_are_those_that_openspiel_counts() {
    let counts = [1, 2, 3, 4, 5, 6, 7, 8].map(|depth| positions(Board::default(), depth));
    assert_eq!(counts, [7, 49, 343, 2401, 16807, 117_649, 823_536, 5_673_234]);
}

#[test]
fn a_column_that_is_full_or_missing_is_refused() {
    let (mut game, mut dice) = (State(Board::default()), Dice::new(0));
    for turn in 0..ROWS {
        assert_eq!(game.play(turn % 2, 3, &mut dice), Ok(()));
    }
    assert!(game.play(0, 3, &mut dice).is_err());
    assert!(game.play(0, 99, &mut dice).is_err());
}

#[test]
fn the_solution_beats_the_bottom_of_the_ladder() {
    let setup = Setup::new(2).with_setting("opening", 4);
    let (mut first, mut second) = (solution::MyBot::default(), house_random::MyBot::default());
    assert_eq!(play::<State>(&setup, 1, &mut [&mut first, &mut second]), Ok(vec![1.0, 0.0]));
}
