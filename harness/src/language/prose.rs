//! Writing for people to read. It has words, and no automatic quality.

use super::Language;
use super::lexer::{Class, Lexeme};
use super::quality::Thresholds;
use crate::base::Sources;
use crate::base::digest::Digest;
use crate::results::Quality;

pub struct Prose;

impl Language for Prose {
    fn quality(&self, _: &Sources, _: &Sources, _: &Thresholds) -> Quality {
        Quality::new(Vec::new(), Vec::new())
    }

    fn same_tokens(&self, text: &str, other: &str) -> bool {
        text.split_whitespace().eq(other.split_whitespace())
    }

    fn outline<'a>(&self, files: &'a Sources) -> Vec<Vec<Lexeme<'a>>> {
        files.values().map(|text| words(text)).collect()
    }

    /// Shorter runs of words are common phrases.
    fn telling_run(&self) -> usize {
        8
    }

    fn essence(&self, _: &[u8], files: &Sources) -> String {
        Digest::new("words").and_all(files.values().flat_map(|it| it.split_whitespace())).hex()
    }
}

fn words(text: &str) -> Vec<Lexeme<'_>> {
    let mut words = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let each = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.extend(each.map(|text| Lexeme { class: Class::Word, text, line }));
    }
    words
}
