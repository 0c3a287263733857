//! FSP, the process algebra. The `botmark-fsp` crate compiles and checks it.

pub mod comments;
pub mod quality;

use botmark_fsp::{TokenKind, tokens};

use super::Language;
use super::quality::Thresholds;
use crate::base::Sources;
use crate::results::Quality;

pub struct Fsp;

impl Language for Fsp {
    fn quality(&self, files: &Sources, starter: &Sources, thresholds: &Thresholds) -> Quality {
        let (file, text) = files.first_key_value().map_or(("", ""), |(file, text)| (file, text));
        quality::measure(file, text, starter.get(file).map_or("", String::as_str), thresholds)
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
