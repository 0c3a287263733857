//! Names: Rust's case conventions, and meaning.

use std::collections::BTreeSet;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use super::Source;
use super::outline::{Name, Role};
use crate::language::quality::prose::listed;
use crate::language::quality::{Deduction, Thresholds};

const POINTS_PER_NAME: f64 = 5.0;
/// Counters, coordinates, vertices, operands, characters, strings and formatters may be used over
/// this many times the usual scope.
const COUNTER_REACH: usize = 3;
const COUNTERS: &str = "a b c f i j k n s u v x y z";
const SHORT_WORDS: &str = "ai at by ch cx db do dx dy dz eq fd fs ge go gt hi id in io is it le lo \
    lt me ms ne no of ok on op or pi rx to tx ty up us";
const PLACEHOLDERS: &str = "abc abcd asd asdf bar baz bla blah foo foobar my qux qwe qwerty \
    stuff thing things thingy var whatever xyz";
/// These say nothing once they need a number to tell them apart.
const NUMBERED: &str = "arg data fn fun func function helper item method num obj param temp tmp val \
    value variable";

pub(super) fn judge<'a>(source: &Source<'a>, thresholds: &Thresholds) -> Vec<Deduction<'a>> {
    let mut charged = BTreeSet::new();
    (source.outline.names.iter())
        .filter_map(|name| {
            let (fault, hint) = wrong_case(name).or_else(|| meaningless(name, thresholds))?;
            charged.insert(&name.text).then_some(())?;
            let message = format!("`{}` {fault}", name.text);
            Some(source.deduct(name.line, POINTS_PER_NAME, message, hint))
        })
        .collect()
}

fn wrong_case(name: &Name) -> Option<(String, &'static str)> {
    let text = name.text.trim_matches('_');
    let (has_upper, has_lower) =
        (text.contains(char::is_uppercase), text.contains(char::is_lowercase));
    let better = match name.role {
        Role::Variable(_) | Role::Field | Role::Function => has_upper.then(|| text.to_snake_case()),
        Role::Constant => has_lower.then(|| text.to_shouty_snake_case()),
        Role::Type | Role::Generic => {
            let mut later_parts = text.split('_').skip(1);
            let split = later_parts.any(|part| part.starts_with(char::is_alphabetic));
            (split || text.starts_with(char::is_lowercase)).then(|| text.to_upper_camel_case())
        }
    }?;
    Some((
        format!("should be written `{better}`"),
        "Rust uses snake_case for functions and variables, UpperCamelCase for types, and \
         SCREAMING_SNAKE_CASE for constants.",
    ))
}

fn meaningless(name: &Name, thresholds: &Thresholds) -> Option<(String, &'static str)> {
    let snake = name.text.to_snake_case();
    let stem = snake.trim_end_matches(|last: char| last.is_ascii_digit() || last == '_');
    let letters = stem.bytes().filter(u8::is_ascii_alphabetic).count();
    if name.role == Role::Generic
        || !stem.is_ascii()
        || listed(SHORT_WORDS, stem)
        || is_number_type(&snake)
    {
        return None;
    }
    let fault = if letters <= 2 {
        let is_counter = listed(COUNTERS, stem);
        let reach = thresholds.short_name_scope * if is_counter { COUNTER_REACH } else { 1 };
        match name.role {
            Role::Variable(scope) if scope <= reach => return None,
            Role::Variable(scope) => format!("is too short for a scope of {scope} statements"),
            Role::Field if is_counter => return None,
            _ => "is too short to say what it is".into(),
        }
    } else if stem.split('_').all(is_placeholder) || stem != snake && listed(NUMBERED, stem) {
        "does not say what it is".into()
    } else {
        return None;
    };
    Some((fault, "Name it for what it holds or does, such as `best_exit` or `choose_route`."))
}

/// Whether `text` is too short or too vague for something that a whole file can see.
pub fn says_nothing(text: &str) -> bool {
    static THRESHOLDS: std::sync::LazyLock<Thresholds> =
        std::sync::LazyLock::new(Thresholds::default);
    let name = Name { text: text.to_owned(), role: Role::Type, line: 0 };
    meaningless(&name, &THRESHOLDS).is_some()
}

pub fn is_number_type(word: &str) -> bool {
    word.strip_prefix(['f', 'i', 'u']).is_some_and(|bits| listed("8 16 24 32 48 64 128", bits))
}

fn is_placeholder(word: &str) -> bool {
    let one_letter = word.bytes().all(|letter| Some(letter) == word.bytes().next());
    let unpronounceable = word.len() > 5 && !word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    one_letter || unpronounceable || listed(PLACEHOLDERS, word)
}

pub fn describe(thresholds: &Thresholds) -> String {
    format!(
        "Rust's case conventions, and no placeholders such as `foo` or `value2`. One or two letters \
         will do only for a variable whose scope is at most {} statements ({} for any of \
         `{COUNTERS}`), or for a word such as `id`. Each bad name costs {POINTS_PER_NAME}, once in a file.",
        thresholds.short_name_scope,
        thresholds.short_name_scope * COUNTER_REACH
    )
}
