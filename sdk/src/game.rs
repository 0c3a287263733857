//! An instructor's own game: the [`Player`] that a student writes, and the [`Game`] that it plays.
//!
//! A game's public crate, `rules`, names two types: the `View` that a seat is shown, and the
//! `Move` that it answers with. A bot is a `MyBot` that turns one into the other.
//!
//! ```
//! use botmark_sdk::game::*;
//!
//! /// The sticks that are left.
//! type View = u32;
//! /// How many to take.
//! type Move = u32;
//!
//! #[derive(Default)]
//! pub struct MyBot;
//!
//! impl Player<View, Move> for MyBot {
//!     fn choose(&mut self, sticks: &View, _: &mut Seat) -> Move {
//!         (sticks % 4).max(1)
//!     }
//! }
//!
//! assert_eq!(MyBot.choose(&7, &mut Seat::new(0, 2)), 3);
//! ```
//!
//! The game's author writes the referee, a `State` that implements [`Game`], and can test it
//! natively with [`play`].
//!
//! ```
//! use botmark_sdk::game::*;
//!
//! /// Two take turns to remove 1 to 3 sticks. Whoever takes the last wins.
//! pub struct State {
//!     sticks: u32,
//!     to_move: usize,
//! }
//!
//! impl Game for State {
//!     type View = u32;
//!     type Move = u32;
//!
//!     fn new(_: &Setup, dice: &mut Dice) -> Self {
//!         Self { sticks: 10 + dice.below(20) as u32, to_move: 0 }
//!     }
//!
//!     fn turn(&self) -> Turn {
//!         match (self.sticks, self.to_move) {
//!             (0, 0) => Turn::Over(vec![0.0, 1.0]),
//!             (0, _) => Turn::Over(vec![1.0, 0.0]),
//!             (_, seat) => Turn::Of(seat),
//!         }
//!     }
//!
//!     fn view(&self, _seat: usize) -> u32 {
//!         self.sticks
//!     }
//!
//!     fn play(&mut self, seat: usize, taken: u32, _: &mut Dice) -> Result<(), String> {
//!         if !(1..=self.sticks.min(3)).contains(&taken) {
//!             return Err("take 1 to 3 of the sticks that are left".to_owned());
//!         }
//!         (self.sticks, self.to_move) = (self.sticks - taken, 1 - seat);
//!         Ok(())
//!     }
//!
//!     fn draw(sticks: &u32) -> Picture {
//!         let mut picture = Picture::new(30.0, 3.0);
//!         for stick in 0..*sticks {
//!             picture.rect(f64::from(stick), 0.0, 0.5, 3.0, Colour::Orange);
//!         }
//!         picture
//!     }
//! }
//!
//! struct Takes(u32);
//!
//! impl Player<u32, u32> for Takes {
//!     fn choose(&mut self, _: &u32, _: &mut Seat) -> u32 {
//!         self.0
//!     }
//! }
//!
//! let ended = play::<State>(&Setup::new(2), 7, &mut [&mut Takes(1), &mut Takes(4)]);
//! assert_eq!(ended.unwrap_err().seat, 1);
//! ```

use std::fmt::Debug;
use std::str::FromStr;

pub use crate::game_native::{Forfeit, play};
pub use crate::game_seat::{Dice, Seat};
pub use crate::picture::{Colour, Picture};
use crate::words::Words;
pub use crate::{Message, message};

/// A bot. Each game has a new one, which lasts until that game ends.
pub trait Player<View, Move> {
    /// The move to make. A panic, an illegal move or running out of fuel forfeits the game.
    fn choose(&mut self, view: &View, me: &mut Seat) -> Move;
}

/// The state of one game, and its rules. Seats are numbered from 0.
///
/// botmark asks whose [`turn`](Game::turn) it is, shows each of those seats its
/// [`view`](Game::view), has you [`play`](Game::play) their moves, and goes round again.
pub trait Game: Sized {
    /// All that one seat may know.
    type View: Message;
    /// What a seat answers with.
    type Move: Message + Debug;

    /// The state at the start.
    fn new(setup: &Setup, dice: &mut Dice) -> Self;

    /// Who moves next, or the scores.
    fn turn(&self) -> Turn;

    /// What `seat` sees now. Replays also ask when it is not that seat's turn, and at the end.
    fn view(&self, seat: usize) -> Self::View;

    /// Makes a move. An `Err` forfeits the game, and tells the student why.
    ///
    /// A bot can send any value of the type. A panic here is the game's fault, not the bot's.
    fn play(&mut self, seat: usize, choice: Self::Move, dice: &mut Dice) -> Result<(), String>;

    /// A picture of a view, which is all that a student's replay shows.
    fn draw(view: &Self::View) -> Picture;

    /// Called once every move of a turn has been played: the place to reveal and settle.
    fn end_turn(&mut self, _dice: &mut Dice) {}

    /// The scores that earn no marks and full marks. A solo game must say, and is asked at the start.
    fn target(&self) -> Option<Target> {
        None
    }

    /// A picture of the whole state, for staff. Without one they see the student's view.
    fn draw_for_staff(&self) -> Option<Picture> {
        None
    }

    /// The move that a person typed in `botmark play`. By default, a move as `{:?}` prints it, in
    /// any letter case and with or without its punctuation: `Bid(5)` or `bid 5`.
    fn parse(text: &str) -> Option<Self::Move> {
        Words::read(text)
    }
}

/// What happens next.
#[derive(Debug, Clone, PartialEq)]
pub enum Turn {
    /// This seat moves.
    Of(usize),
    /// These seats move at once: all are shown their views before any move is played.
    Together(Vec<usize>),
    /// The game has ended, with a score for each seat. Between players, the higher score wins.
    Over(Vec<f64>),
}

message! {
    /// How a solo game's score becomes a mark: in a straight line from `zero` to `full`, and no
    /// further. Where less is better, `full` is the smaller.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Target {
        /// The score that earns 0.
        pub zero: f64,
        /// The score that earns 100.
        pub full: f64,
    }

    /// What a game starts from.
    #[derive(Debug, Clone)]
    pub struct Setup {
        seats: usize,
        case: String,
        settings: Vec<(String, String)>,
    }
}

impl Setup {
    /// For a test: this many seats, with no case and no settings.
    pub fn new(seats: usize) -> Self {
        Self { seats, case: String::new(), settings: Vec::new() }
    }

    /// With this text as its case.
    #[must_use]
    pub fn with_case(self, text: &str) -> Self {
        Self { case: text.to_owned(), ..self }
    }

    /// With this setting, in place of any of the same name.
    #[must_use]
    pub fn with_setting(mut self, name: &str, value: impl ToString) -> Self {
        self.settings.insert(0, (name.to_owned(), value.to_string()));
        self
    }

    /// How many play.
    pub fn seats(&self) -> usize {
        self.seats
    }

    /// The text of the case's file. Empty in a game without cases.
    pub fn case(&self) -> &str {
        &self.case
    }

    /// A value from `[exercise.settings]`. Panics if it is missing, or is not a `T`.
    #[track_caller]
    pub fn setting<T: FromStr>(&self, name: &str) -> T {
        let found = self.settings.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        let Some((_, value)) = found else {
            panic!("the setting `{name}` is missing; add it under [exercise.settings]")
        };
        let Ok(value) = value.parse() else {
            panic!("the setting `{name}` is `{value}`, not a {}", std::any::type_name::<T>())
        };
        value
    }
}
