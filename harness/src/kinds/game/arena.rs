//! Seating bots at a game. A deal is the luck and the case of one game, whoever plays it.

use botmark_sdk::game::Target;

use super::folder::{Folder, GameCase};
use super::guest::{Printer, SandboxedBot, SandboxedReferee};
use super::modules::Loaded;
use super::settings::Settings;
use super::sitting::{Ending, GameFault, Sitting};
use crate::base::luck::Luck;
use crate::sandbox::Linked;

/// A game that is ready to be played.
#[derive(Clone, Copy)]
pub struct Arena<'a> {
    pub name: &'a str,
    pub seed: u64,
    pub settings: &'a Settings,
    pub folder: &'a Folder,
    pub loaded: &'a Loaded,
}

#[derive(Clone)]
pub struct Deal<'a> {
    case: &'a GameCase,
    luck: Luck,
}

#[derive(Clone, Copy)]
pub enum Contestant<'a> {
    Student(&'a Linked<Printer>),
    /// By its rung.
    House(usize),
}

/// One game to play.
pub struct Fixture<'a> {
    pub deal: Deal<'a>,
    /// By seat.
    pub players: Vec<Contestant<'a>>,
    /// Such as `game 3 against greedy`.
    pub title: String,
}

impl<'a> Arena<'a> {
    /// Deal `number` of a `stage`, such as the ladder. The cases take turns.
    pub fn deal(self, stage: &str, number: u32) -> Deal<'a> {
        let case = &self.folder.cases[number as usize % self.folder.cases.len()];
        self.deal_of(case, stage, number)
    }

    pub fn deal_of(self, case: &'a GameCase, stage: &str, number: u32) -> Deal<'a> {
        Deal {
            case,
            luck: Luck::new(self.seed, &[self.name, stage, &case.name, &number.to_string()]),
        }
    }

    pub fn house_name(self, rung: usize) -> &'a str {
        self.settings.house().nth(rung).unwrap_or_default()
    }

    pub fn referee(self, is_watched: bool) -> anyhow::Result<SandboxedReferee> {
        SandboxedReferee::new(&self.loaded.referee, self.settings, is_watched).or_else(|halt| {
            let what = format!("the referee cannot start: {}", halt.into_fault()?);
            Err(GameFault { seat: None, what }.into())
        })
    }

    /// The game at its start, and its bots by seat. The `watched` seat's printing is kept.
    pub fn seat(
        self,
        referee: SandboxedReferee,
        fixture: &Fixture<'a>,
        watched: Option<usize>,
    ) -> anyhow::Result<(Sitting<SandboxedReferee>, Vec<SandboxedBot<'a>>)> {
        let Deal { case, mut luck } = fixture.deal.clone();
        let setup = self.settings.setup().with_case(&case.text);
        let sitting = Sitting::start(referee, setup, luck.draw(), self.settings.max_turns)?;
        let bot = |(seat, player): (usize, &Contestant<'a>)| {
            let place = (seat, luck.draw());
            let bot =
                |module| SandboxedBot::new(module, self.settings, place, watched == Some(seat));
            match *player {
                Contestant::Student(module) => bot(module),
                Contestant::House(rung) => bot(&self.loaded.house[rung]).of_the_house(),
            }
        };
        Ok((sitting, fixture.players.iter().enumerate().map(bot).collect()))
    }

    pub fn play(self, fixture: &Fixture<'a>) -> anyhow::Result<(Ending, Option<Target>)> {
        self.blaming(fixture, || {
            let (mut sitting, mut bots) = self.seat(self.referee(false)?, fixture, None)?;
            let ending = sitting.finish(|seat, view| bots[seat].choose(view))?;
            Ok((self.unless_house_forfeits(fixture, ending)?, sitting.target))
        })
    }

    /// A house bot's fault is the game's, and wins nobody anything.
    pub fn unless_house_forfeits(
        self,
        fixture: &Fixture,
        ending: Ending,
    ) -> anyhow::Result<Ending> {
        if let Ending::Forfeit(seat, fault) = &ending
            && let Contestant::House(rung) = fixture.players[*seat]
        {
            let what = format!("the house bot `{}` failed: {fault}", self.house_name(rung));
            return Err(GameFault { seat: None, what }.into());
        }
        Ok(ending)
    }

    /// Says in which game a fault of the game's own came up. A kit keeps the rest to itself.
    pub fn blaming<T>(
        self,
        fixture: &Fixture,
        play: impl FnOnce() -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        play().map_err(|mut error| {
            if let Some(GameFault { what, .. }) = error.downcast_mut() {
                *what = match self.folder.private_sources() {
                    Some(_) => format!("in {}, {what}", fixture.title),
                    None => format!(
                        "the game's own code failed in {}, with seed {}; tell your instructor",
                        fixture.title, self.seed
                    ),
                };
            }
            error
        })
    }
}
