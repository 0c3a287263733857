//! Plays the ladder's games of `student` against `house` natively, and prints the student's scores.

use botmark_sdk::game::{Player, Setup, play};

fn main() {
    let [games, cases] =
        [1, 2].map(|at| std::env::args().nth(at).unwrap().parse::<usize>().unwrap());
    let score = |game: usize| {
        let setup =
            Setup::new(2).with_setting("opening", 4).with_case(&(game / 2 % cases).to_string());
        let (mut student, mut house) = (student::MyBot, house::MyBot);
        let mut players: [&mut dyn Player<_, _>; 2] = [&mut student, &mut house];
        players.rotate_right(game % 2);
        play::<referee::State>(&setup, 0, &mut players).unwrap()[game % 2]
    };
    println!("{:?}", Vec::from_iter((0..games).map(score)));
}
