//! FSP, the process algebra. The `botmark-fsp` crate compiles and checks it.

pub mod comments;
pub mod quality;

use std::collections::BTreeSet;

use botmark_fsp::{TokenKind, tokens};

use super::Language;
use super::lexer::{Class, Lexeme, NAME, lex};
use super::quality::Thresholds;
use crate::base::Sources;
use crate::results::Quality;

pub struct Fsp;

impl Language for Fsp {
    fn quality(&self, files: &Sources, starter: &Sources, thresholds: &Thresholds) -> Quality {
        let (file, text) = files.first_key_value().map_or(("", ""), |(file, text)| (file, text));
        quality::measure(file, text, starter.get(file).map_or("", String::as_str), thresholds)
    }

    fn outline<'a>(&self, files: &'a Sources) -> Vec<Vec<Lexeme<'a>>> {
        files.values().map(|text| outline(text)).collect()
    }

    /// It has few kinds of token, and an arrow is two.
    fn telling_run(&self) -> usize {
        10
    }

    fn same_tokens(&self, text: &str, other: &str) -> bool {
        let code = |text| {
            let tokens =
                tokens(text).ok()?.into_iter().filter(|token| token.kind != TokenKind::Comment);
            Some(tokens.map(|token| token.text).collect::<Vec<_>>())
        };
        text == other || code(text).is_some_and(|own| Some(own) == code(other))
    }
}

/// Processes, constants and variables lose their names. The exercise fixes those of actions.
fn outline(text: &str) -> Vec<Lexeme<'_>> {
    let mut lexemes = lex(text);
    let binds = |three: &&[Lexeme]| three[0].text == "[" && three[2].text == ":";
    let variables =
        BTreeSet::from_iter(lexemes.windows(3).filter(binds).map(|three| three[1].text));
    for Lexeme { class, text, .. } in &mut lexemes {
        if *class == Class::Word && text.starts_with(char::is_uppercase) {
            *text = "<Name>";
        } else if variables.contains(text) {
            *text = NAME;
        }
    }
    lexemes
}
