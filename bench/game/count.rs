//! Prints how many ways there are to play each number of moves, up to the one given.

use rules::Board;

fn positions(board: Board, depth: u32) -> u64 {
    match depth {
        0 => 1,
        _ if board.is_over() => 0,
        _ => board.moves().iter().map(|&column| positions(board.after(column), depth - 1)).sum(),
    }
}

fn main() {
    let deepest = std::env::args().nth(1).unwrap().parse().unwrap();
    println!("{:?}", Vec::from_iter((1..=deepest).map(|depth| positions(Board::default(), depth))));
}
