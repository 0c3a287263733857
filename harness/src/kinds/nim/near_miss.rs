//! The line in which a program most likely tried to say a phrase that was not heard.

use super::phrase::{Phrase, Player, Reader, numbers};
use super::settings::Settings;
use super::slip::Slip;

const SHOWN_CHARACTERS: usize = 80;
const LINES_READ: usize = 20;

/// A hint for `slip`, if `recent`, which is what was printed since the user's last answer, has
/// such a line. `winner` is who has won, if anyone has.
pub fn hint(
    slip: &Slip,
    recent: &str,
    winner: Option<Player>,
    settings: &Settings,
    reader: &Reader,
) -> Option<String> {
    let meant = |line: &str| {
        let mut numbers = numbers(line.as_bytes());
        match *slip {
            Slip::NoPile => numbers.find(|it| settings.piles().contains(it)).map(Phrase::Pile),
            Slip::PileNotShown { pile } => numbers.find(|&it| it == pile).map(Phrase::Pile),
            Slip::WrongArithmetic { said, pile } => {
                numbers.find(|&it| Some(it) == pile.checked_sub(said)).map(Phrase::Takes)
            }
            Slip::NoWinner => winner.map(Phrase::Winner),
            _ => None,
        }
    };
    let lines = recent.lines().rev().take(LINES_READ).map(str::trim).filter(|it| !it.is_empty());
    let candidate = |line: &str| {
        let line: String = line.chars().take(SHOWN_CHARACTERS).collect();
        let right = settings.phrases.spell(meant(&line)?);
        Some((strsim::sorensen_dice(&line.to_lowercase(), &right.to_lowercase()), line, right))
    };
    let unheard = lines.filter(|line| reader.phrases(line.as_bytes()).next().is_none());
    let (_, line, right) = unheard.filter_map(candidate).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!("botmark did not understand `{line}`; if it means `{right}`, print that"))
}
