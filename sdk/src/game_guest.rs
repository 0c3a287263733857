//! What the harness says to a game's referee and its bots, and their side of it. Not for students.
//! As in [`wire`](crate::wire), no byte of a released message may change.

#![allow(missing_docs)]

use std::any::Any;
use std::cell::RefCell;

use crate::Message;
use crate::game::{Dice, Game, Player, Seat, Setup, Target, Turn};
pub use crate::picture::Shape;
pub use crate::words::Words;

/// A view or a move, which the harness passes on unread.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sealed(pub Vec<u8>);

impl Message for Sealed {
    fn encode(&self, out: &mut Vec<u8>) {
        (self.0.len() as u32).encode(out);
        out.extend_from_slice(&self.0);
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        let length = u32::decode(input)? as usize;
        Some(Self(input.split_off(..length)?.to_vec()))
    }
}

crate::message! {
    #[derive(Debug, Clone)]
    pub enum ToReferee {
        /// The reply is a `Step` and an `Option<Target>`.
        Start { setup: Setup, luck: u64 },
        /// One seat's move. The reply is an `Option<String>`: why it is illegal.
        Play(u32, Sealed),
        /// The reply is a `Step`.
        EndTurn,
        /// The reply is the `Picture` of that seat's view.
        Draw(u32),
        /// The reply is an `Option<Picture>`.
        DrawForStaff,
        /// The reply is a `String`.
        Describe(Sealed),
        /// The reply is an `Option<Sealed>`.
        Parse(String),
    }

    #[derive(Debug, Clone, PartialEq)]
    pub enum Step {
        /// Each seat that moves, with its view.
        Ask(Vec<(u32, Sealed)>),
        Over(Vec<f64>),
    }

    #[derive(Debug, Clone)]
    pub enum ToPlayer {
        /// The reply is empty.
        Sit { seat: u32, seats: u32, luck: u64 },
        /// The reply is a `Sealed` move.
        Choose { view: Sealed, reserve: u64, overdraft: u64 },
    }
}

thread_local! {
    /// The game and its dice, or the bot and its seat.
    static KEPT: RefCell<Option<Box<dyn Any>>> = const { RefCell::new(None) };
}

/// `V` and `M` are the public crate's, so a referee cannot disagree with its bots about them.
pub fn serve_referee<G: Game<View = V, Move = M> + 'static, V, M>(request: &[u8]) -> Vec<u8> {
    let Some(request) = ToReferee::from_bytes(request) else { return Vec::new() };
    KEPT.with_borrow_mut(|kept| referee::<G>(kept, request))
}

/// Answers one request. `kept` lasts from each to the next.
pub fn referee<G: Game + 'static>(kept: &mut Option<Box<dyn Any>>, request: ToReferee) -> Vec<u8> {
    if let ToReferee::Start { setup, luck } = &request {
        let mut dice = Dice::new(*luck);
        *kept = Some(Box::new((G::new(setup, &mut dice), dice)));
    }
    let state = kept.as_mut().and_then(|kept| kept.downcast_mut::<(G, Dice)>());
    let Some((game, dice)) = state else { return Vec::new() };
    let unreadable = || "it is not a move of this game".to_owned();
    match request {
        ToReferee::Start { .. } => {
            let target: Option<Target> = game.target();
            (step(game), target).to_bytes()
        }
        ToReferee::Play(seat, choice) => {
            let choice = G::Move::from_bytes(&choice.0).ok_or_else(unreadable);
            choice.and_then(|choice| game.play(seat as usize, choice, dice)).err().to_bytes()
        }
        ToReferee::EndTurn => {
            game.end_turn(dice);
            step(game).to_bytes()
        }
        ToReferee::Draw(seat) => G::draw(&game.view(seat as usize)).to_bytes(),
        ToReferee::DrawForStaff => game.draw_for_staff().to_bytes(),
        ToReferee::Describe(choice) => {
            let choice = G::Move::from_bytes(&choice.0);
            choice.map_or_else(|| "?".to_owned(), |choice| format!("{choice:?}")).to_bytes()
        }
        ToReferee::Parse(text) => G::parse(&text).map(|it| Sealed(it.to_bytes())).to_bytes(),
    }
}

fn step<G: Game>(game: &G) -> Step {
    let shown = |seat: usize| (seat as u32, Sealed(game.view(seat).to_bytes()));
    match game.turn() {
        Turn::Of(seat) => Step::Ask(vec![shown(seat)]),
        Turn::Together(seats) => Step::Ask(seats.into_iter().map(shown).collect()),
        Turn::Over(scores) => Step::Over(scores),
    }
}

pub fn serve_player<P, V, M>(request: &[u8]) -> Vec<u8>
where
    P: Player<V, M> + Default + 'static,
    V: Message,
    M: Message,
{
    KEPT.with_borrow_mut(|kept| match ToPlayer::from_bytes(request)? {
        ToPlayer::Sit { seat, seats, luck } => {
            let seat = Seat::seated(seat as usize, seats as usize, luck);
            *kept = Some(Box::new((P::default(), seat)));
            None
        }
        ToPlayer::Choose { view, reserve, overdraft } => {
            let (player, seat) = kept.as_mut()?.downcast_mut::<(P, Seat)>()?;
            (seat.reserve, seat.overdraft) = (reserve, overdraft);
            Some(Sealed(player.choose(&V::from_bytes(&view.0)?, seat).to_bytes()).to_bytes())
        }
    })
    .unwrap_or_default()
}
