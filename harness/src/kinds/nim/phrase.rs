//! The three phrases that the brief fixes, picked out of whatever else a program says.

use std::sync::LazyLock;

use regex::bytes::Regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Player {
    User,
    Computer,
}

impl Player {
    pub fn other(self) -> Self {
        if self == Self::User { Self::Computer } else { Self::User }
    }

    pub fn name(self) -> &'static str {
        if self == Self::User { "the user" } else { "the computer" }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phrase {
    Pile(i64),
    Takes(i64),
    Winner(Player),
}

/// `~` is any spacing, and the escape codes that colour a terminal's text.
const PATTERN: &str = r"(?i-u)sticks~left~:~(?<pile>-?\d+)|computer~takes~:?~(?<takes>-?\d+)|winner~:~(?:the~)?(?:(?<user>you)|computer)\b";

static PHRASE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = PATTERN.replace('~', r"(?:\s|\xc2\xa0|\x1b\[[0-9;]*m)*");
    Regex::new(&pattern).expect("a valid pattern")
});

/// Each phrase in `text`, with where it ends.
pub fn phrases(text: &[u8]) -> impl Iterator<Item = (Phrase, usize)> {
    PHRASE.captures_iter(text).map(|found| {
        let number = |name: &str| {
            let digits = String::from_utf8_lossy(found.name(name)?.as_bytes());
            Some(digits.parse().unwrap_or(i64::MAX))
        };
        let winner = if found.name("user").is_some() { Player::User } else { Player::Computer };
        let phrase = number("pile").map(Phrase::Pile).or(number("takes").map(Phrase::Takes));
        (phrase.unwrap_or(Phrase::Winner(winner)), found.get_match().end())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(text: &str) -> Vec<Phrase> {
        phrases(text.as_bytes()).map(|(phrase, _)| phrase).collect()
    }

    #[test]
    fn case_spacing_colour_and_other_words_do_not_matter() {
        assert_eq!(
            heard("Hmm, the COMPUTER  takes 3 sticks.sticksleft :\n \x1b[1m7\x1b[0m, WINNER: You!"),
            [Phrase::Takes(3), Phrase::Pile(7), Phrase::Winner(Player::User)]
        );
        assert_eq!(heard("And the winner: the computer"), [Phrase::Winner(Player::Computer)]);
    }

    #[test]
    fn talk_about_the_rules_is_no_phrase() {
        let rules = "To be the winner you must leave 1 stick. With 9 sticks left 4 is the most. \
                     If the computer takes the last stick, you win! Winner: your name here";
        assert_eq!(heard(rules), []);
    }
}
