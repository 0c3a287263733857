//! A person in one seat, for `botmark play`.

use anyhow::ensure;
use botmark_sdk::game_guest::Sealed;

use super::Game;
use super::arena::{Arena, Contestant, Fixture};
use super::guest::{SandboxedBot, SandboxedReferee};
use super::replay::result;
use super::sitting::{Ending, Sitting};
use crate::exercise::{Challenge, Opponent, Person, Playable, Runner, position_of};
use crate::results::Fault;

impl Playable for Game {
    fn is_solo(&self) -> bool {
        self.settings.seats == 1
    }

    fn play(
        &self,
        runner: &Runner,
        challenge: Challenge,
        person: &mut dyn Person,
    ) -> anyhow::Result<Option<Fault>> {
        let (arena, seats, you) = (self.arena(runner)?, self.settings.seats, challenge.seat);
        ensure!(you < seats, "there is no seat {you}\n  fix: choose one from 0 to {}", seats - 1);
        let module;
        let opponent = match challenge.opponent {
            Opponent::House(None) => {
                Contestant::House(self.settings.ladder.len().saturating_sub(1))
            }
            Opponent::House(Some(name)) => {
                Contestant::House(position_of("house bot", name, self.settings.house())?)
            }
            Opponent::Program(program) => {
                module = runner.sandbox.compile(&program.code)?.link()?;
                Contestant::Student(&module)
            }
        };
        let cases = &self.folder.cases;
        let case =
            challenge.case.map(|name| position_of("case", name, cases.iter().map(|it| &*it.name)));
        let deal = arena.deal_of(&cases[case.transpose()?.unwrap_or(0)], "play", 0);
        // The person's seat needs no bot, so whoever is put in it is never started.
        let players =
            vec![
                if seats == 1 { Contestant::Student(&arena.loaded.referee) } else { opponent };
                seats
            ];
        let fixture = Fixture { deal, players, title: "your game".to_owned() };
        let mut names = arena.names(&fixture, you);
        names.iter_mut().for_each(|name| *name = name.replace("a classmate", "the bot"));
        let against =
            names.iter().find(|name| *name != "you").map(|name| format!(", against {name}"));
        say(person, &format!("You are in seat {you}{}.\n", against.unwrap_or_default()));

        let mut moves = Vec::new();
        loop {
            let play = || sit(arena, &fixture, you, &mut moves, person);
            let Some(ending) = arena.blaming(&fixture, play)? else { return Ok(None) };
            // A refused move may have left the state half changed, so the game is played up to it again.
            if let Some(fault) = ending.fault_of(you) {
                say(person, &format!("Not allowed; you {}\n", fault.message));
                moves.pop();
                continue;
            }
            say(person, &format!("The game is over: {}.\n", result(&ending, you, &names)));
            return Ok((0..seats).find_map(|seat| ending.fault_of(seat)).cloned());
        }
    }
}

/// Plays the person's earlier `moves`, and then asks for more. `None` if the input ends first.
fn sit<'a>(
    arena: Arena<'a>,
    fixture: &Fixture<'a>,
    you: usize,
    moves: &mut Vec<Sealed>,
    person: &mut dyn Person,
) -> anyhow::Result<Option<Ending>> {
    let (mut sitting, mut bots) = arena.seat(arena.referee(false)?, fixture, None)?;
    let mut made = 0;
    loop {
        if made == moves.len() && sitting.movers().any(|seat| seat == you) {
            person.see(&sitting.draw(you)?);
            while made == moves.len() {
                say(person, "Your move: ");
                let Some(line) = person.answer() else {
                    say(person, "\n(the input has ended)\n");
                    return Ok(None);
                };
                match sitting.parse(line.trim())? {
                    Some(choice) => moves.push(choice),
                    None => {
                        let like = example(arena, &mut sitting, you)?;
                        say(person, &format!("That is not a move. {like}\n"));
                    }
                }
            }
        }
        let ending = sitting.advance(|seat, view| {
            if seat != you {
                return bots[seat].choose(view);
            }
            made += 1;
            Ok(moves[made - 1].clone())
        })?;
        match ending {
            None => {}
            Some(ending) if ending.fault_of(you).is_some() => return Ok(Some(ending)),
            Some(ending) => {
                person.see(&sitting.draw(you)?);
                return arena.unless_house_forfeits(fixture, ending).map(Some);
            }
        }
    }
}

/// How to type a move: by the weakest house bot's choice, where the game would read that.
fn example(
    arena: Arena,
    sitting: &mut Sitting<SandboxedReferee>,
    you: usize,
) -> anyhow::Result<String> {
    let weakest = arena.loaded.house.first();
    let weakest = weakest.map(|it| SandboxedBot::new(it, arena.settings, (you, 0), false));
    let choice =
        weakest.zip(sitting.view_of(you)).and_then(|(mut bot, view)| bot.choose(view).ok());
    let text = choice.map(|choice| sitting.describe(&choice)).transpose()?;
    Ok(match text {
        Some(text) if sitting.parse(&text)?.is_some() => format!("Type one like `{text}`."),
        _ => "Type one as the brief says, or as Rust prints a `Move`, like `0 2 1`.".to_owned(),
    })
}

fn say(person: &mut dyn Person, text: &str) {
    person.hear(text.as_bytes());
}
