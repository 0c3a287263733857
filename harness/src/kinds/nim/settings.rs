//! Nim's table in `assignment.toml`.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::phrase::{NUMBER, Phrases};
use crate::base::defaults::Defaults;
use crate::base::input::whole;

pub const LARGEST_PILE: i64 = 1000;
const MOST_PHRASE_BYTES: usize = 200;

#[derive(Debug, Serialize, Deserialize)]
pub struct Settings {
    /// Fewer would let chance fail a fair program.
    #[serde(deserialize_with = "whole::<200, 100_000, _, _>")]
    pub games: u32,
    #[serde(deserialize_with = "whole::<100_000, 100_000_000_000, _, _>")]
    pub fuel: u64,
    #[serde(deserialize_with = "whole::<2, 1024, _, _>")]
    pub memory_mib: usize,
    #[serde(deserialize_with = "whole::<1, 16_384, _, _>")]
    pub output_kib: usize,
    /// Whether `std::io::stdin` and `stdout` work.
    pub std_io: bool,
    /// The smallest first pile, and the largest.
    pub pile: [i64; 2],
    pub phrases: Phrases,
}

impl Default for Settings {
    fn default() -> Self {
        Defaults::untouched("nim")
    }
}

impl Settings {
    pub fn piles(&self) -> RangeInclusive<i64> {
        self.pile[0]..=self.pile[1]
    }

    /// The piles that a smart computer leaves, in words.
    pub fn safe_piles(&self) -> String {
        let all = (1..).map(|power| (1 << power) - 1).take_while(|&pile| pile < self.pile[1]);
        let mut all = Vec::from_iter(all.map(|pile: i64| pile.to_string()));
        let last = all.pop().unwrap_or_default();
        format!("{} or {last}", all.join(", "))
    }

    /// Why no game could be judged by these: the key, the cause and the fix.
    pub fn flaw(&self) -> Option<(&'static str, String, String)> {
        let [least, most] = self.pile;
        // A smaller pile gives the computer too little choice to show that it moves at random.
        if !(4..=most).contains(&least) || !(10..=LARGEST_PILE).contains(&most) {
            let fix = format!(
                "give the smallest pile, of 4 or more, and then the largest, from 10 to {LARGEST_PILE}"
            );
            return Some(("pile", format!("there can be no pile from {least} to {most}"), fix));
        }
        let flawed = |cause, fix: &str| Some(("phrases", cause, fix.to_owned()));
        for (key, text, numbers) in self.phrases.listed() {
            if text.matches(NUMBER).count() != numbers {
                let fix =
                    format!("write {NUMBER} once in `pile` and `takes`, and not in the others");
                return flawed(
                    format!("the phrase `{key}` has the wrong number of {NUMBER}"),
                    &fix,
                );
            }
            if !text.replace(NUMBER, "").contains(char::is_alphabetic) {
                return flawed(format!("the phrase `{key}` has no words"), "say what it means");
            }
            if text.len() > MOST_PHRASE_BYTES {
                let cause = format!("the phrase `{key}` is over {MOST_PHRASE_BYTES} bytes long");
                return flawed(cause, "shorten it");
            }
        }
        let key = self.phrases.ambiguous()?;
        let cause = format!("the phrase `{key}` can be taken for another");
        flawed(cause, "word them so that none is a part of another")
    }
}
