//! Text to tokens.

use crate::{Error, Result, Span, limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// A name that starts with a capital.
    Upper,
    Lower,
    Keyword,
    Number(i32),
    Text,
    Symbol,
    Comment,
    EndOfFile,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'t> {
    pub kind: TokenKind,
    pub text: &'t str,
    pub span: Span,
}

const KEYWORDS: &str = "const range set property progress menu if then else when forall \
    deterministic minimal compose import animation actions controls target assert fluent \
    constraint exists rigid initially";
const LONG_SYMBOLS: [&str; 14] =
    ["<->", "->", "..", "::", "||", "&&", "==", "!=", "<=", ">=", "<<", ">>", "<>", "[]"];
const SHORT_SYMBOLS: &str = "()[]{}.,:;=|&^!+-*/%<>\\@#'";

/// The tokens of `text`, comments included.
pub fn tokens(text: &str) -> Result<Vec<Token<'_>>> {
    if text.len() > limits::TEXT {
        let cause = format!("the text is longer than {} KiB", limits::TEXT / 1024);
        return Err(Error::too_large(cause, "check that it is the right file"));
    }
    let mut found = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', '\x0c']);
        let Some(first) = rest.chars().next() else { return Ok(found) };
        let start = text.len() - rest.len();
        let (kind, length) = scan(first, rest, start)?;
        found.push(Token {
            kind,
            text: &rest[..length],
            span: Span { start, end: start + length },
        });
        rest = &rest[length..];
    }
}

/// The kind and length of the token at the front of `rest`.
fn scan(first: char, rest: &str, start: usize) -> Result<(TokenKind, usize)> {
    let span = |length: usize| Span { start, end: start + length };
    let until = |stop: fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
    if rest.starts_with("//") {
        return Ok((TokenKind::Comment, until(|c| c == '\n' || c == '\r')));
    }
    if let Some(inside) = rest.strip_prefix("/*") {
        return Ok((TokenKind::Comment, inside.find("*/").map_or(rest.len(), |at| at + 4)));
    }
    match first {
        'a'..='z' | 'A'..='Z' | '_' => {
            let length = until(|c| !c.is_ascii_alphanumeric() && c != '_');
            if length > limits::NAME {
                let cause = format!("this name is longer than {} letters", limits::NAME);
                return Err(Error::too_large(cause, "shorten it").within(span(1)));
            }
            let kind = match &rest[..length] {
                _ if first.is_ascii_uppercase() => TokenKind::Upper,
                word if KEYWORDS.split(' ').any(|keyword| keyword == word) => TokenKind::Keyword,
                _ => TokenKind::Lower,
            };
            Ok((kind, length))
        }
        '0'..='9' => {
            let (value, length) = number(rest);
            let value = value.map_err(|error| error.within(span(length)))?;
            Ok((TokenKind::Number(value), length))
        }
        '"' => match rest[1..].find(['"', '\n']) {
            Some(at) if rest[1 + at..].starts_with('"') => Ok((TokenKind::Text, at + 2)),
            _ => Err(Error::at(span(1), "this string is not closed", "end it with `\"`")),
        },
        _ => match LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            Some(symbol) => Ok((TokenKind::Symbol, symbol.len())),
            None if SHORT_SYMBOLS.contains(first) => Ok((TokenKind::Symbol, 1)),
            None => Err(stray(first).within(span(first.len_utf8()))),
        },
    }
}

fn number(rest: &str) -> (Result<i32>, usize) {
    let (skip, radix) = match rest.as_bytes() {
        [b'0', b'x' | b'X', ..] => (2, 16),
        [b'0', ..] => (0, 8),
        _ => (0, 10),
    };
    let digits = &rest[skip..];
    let length = digits.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(digits.len());
    let value = i32::from_str_radix(&digits[..length], radix).map_err(|_| {
        let fix = match radix {
            8 => "drop the leading 0, which means octal",
            _ => "write a whole number up to 2147483647",
        };
        Error::invalid("this is not a number that FSP can hold", fix)
    });
    (value, skip + length)
}

/// Most strays come from pasting out of slides or a word processor.
fn stray(character: char) -> Error {
    let fix = match character {
        '→' | '⟶' => "write `->`",
        '–' | '—' | '−' => "write a plain `-`",
        '‘' | '’' | '`' => "write a plain `'`",
        '‖' | '∥' => "write `||`",
        '…' => "write `..`",
        _ if character.is_whitespace() => "replace it with an ordinary space",
        _ => "delete it, or move it into a comment",
    };
    let shown = character.escape_debug();
    Error::invalid(format!("`{shown}` (U+{:04X}) is not part of FSP", character as u32), fix)
}
