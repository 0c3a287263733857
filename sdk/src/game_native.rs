//! A whole game without the sandbox, for `cargo test` and a debugger.

use crate::game::{Dice, Game, Player, Seat, Setup, Turn};

const MOST_TURNS: usize = 1_000_000;

/// A move that the game refused.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Forfeit {
    /// Who made it.
    pub seat: usize,
    /// What the game said of it.
    pub why: String,
}

/// Plays one game natively, with a player for each seat, and gives the scores.
///
/// Each move has the fuel of a [`Seat::new`]. Panics if the game has not ended in a million turns.
pub fn play<G: Game>(
    setup: &Setup,
    seed: u64,
    players: &mut [&mut dyn Player<G::View, G::Move>],
) -> Result<Vec<f64>, Forfeit> {
    assert_eq!(players.len(), setup.seats(), "give one player for each seat");
    let mut dice = Dice::new(seed);
    let mut luck = Dice::new(!seed);
    let mut game = G::new(setup, &mut dice);
    for _ in 0..MOST_TURNS {
        let movers = match game.turn() {
            Turn::Of(seat) => vec![seat],
            Turn::Together(seats) => seats,
            Turn::Over(scores) => return Ok(scores),
        };
        let choose = |seat: usize| {
            let mut me = Seat::new(seat, setup.seats());
            *me.dice() = Dice::new(luck.below(1 << 30) as u64);
            (seat, players[seat].choose(&game.view(seat), &mut me))
        };
        for (seat, choice) in movers.into_iter().map(choose).collect::<Vec<_>>() {
            game.play(seat, choice, &mut dice).map_err(|why| Forfeit { seat, why })?;
        }
        game.end_turn(&mut dice);
    }
    panic!("the game has not ended after {MOST_TURNS} turns")
}
