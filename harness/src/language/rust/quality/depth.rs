//! Bounds the depth of a syntax tree from its tokens, before anything recursive sees them.
//!
//! Each level of the tree uses up at least one token. So a tree is no deeper than its longest
//! chain: the tokens between two separators, plus the longest chain in any bracket among them.

use super::tokens::{Kind, Lexed};

const MAX_BRACKETS: usize = 128;
const MAX_CHAIN: usize = 4000;
/// syn takes time in proportion to the square of a number's length.
const MAX_DIGITS: usize = 1000;

/// Source that cannot be parsed safely.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {message}")]
pub struct TooDeep {
    pub file: String,
    pub line: usize,
    pub message: String,
}

/// What has been read inside one bracket.
#[derive(Default)]
struct Level {
    /// The longest chain so far.
    longest: usize,
    /// The tokens since the last separator, and the longest chain in a bracket among them.
    run: usize,
    inner: usize,
    /// While generics or a closure's parameters may be open, a comma does not end the chain.
    angles: usize,
    in_parameters: bool,
}

impl Level {
    fn read(&mut self, lexed: &Lexed, index: usize) {
        let text = lexed.at(index);
        let ends_element = text == "," && self.angles == 0 && !self.in_parameters;
        if text == ";" || ends_element || lexed.ends_arrow(index) || lexed.follows_block(index) {
            *self = Self { longest: self.longest, ..Self::default() };
        }
        match text {
            "<" if !follows_number(lexed, index) => self.angles += 1,
            ">" if lexed.behind(index, 1) != "-" => self.angles = self.angles.saturating_sub(1),
            "|" => self.in_parameters = !follows_operand(lexed, index),
            _ => {}
        }
        self.run += 1;
    }
}

/// Whether this `<` is part of `1 < ..` or `1 << ..`.
fn follows_number(lexed: &Lexed, index: usize) -> bool {
    let doubled = lexed.behind(index, 1) == "<" && lexed.tokens[index - 1].joint;
    is_number(lexed.behind(index, 1 + usize::from(doubled)))
}

fn is_number(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

/// Whether this `|` certainly does not open a closure.
fn follows_operand(lexed: &Lexed, index: usize) -> bool {
    lexed.tokens.get(index.wrapping_sub(1)).is_some_and(|previous| {
        let is_label = lexed.behind(index, 2) == "'";
        previous.kind == Kind::Literal || previous.text == ")" || previous.is_name() && !is_label
    })
}

/// Refuses tokens past any limit.
pub fn check(path: &str, lexed: &Lexed) -> Result<(), TooDeep> {
    longest_chain(path, lexed).map(drop)
}

/// Bytes of stack in which `lexed` can be parsed and walked. Even pages that are never touched count
/// against `ulimit -d` and `-v`, so shallow code asks for little.
pub fn stack_for(lexed: &Lexed) -> usize {
    (8 << 20) + (64 << 10) * longest_chain("", lexed).unwrap_or(0)
}

fn longest_chain(path: &str, lexed: &Lexed) -> Result<usize, TooDeep> {
    let mut level = Level::default();
    let mut outer = Vec::new();
    for (index, token) in lexed.tokens.iter().enumerate() {
        let refuse = |message| Err(TooDeep { file: path.into(), line: token.line, message });
        if token.text.len() > MAX_DIGITS && is_number(token.text) {
            return refuse(format!("this number has more than {MAX_DIGITS} digits; shorten it"));
        }
        if token.kind == Kind::Close {
            let closed = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
            level.inner = level.inner.max(closed.longest);
        } else {
            level.read(lexed, index);
        }
        level.longest = level.longest.max(level.run + level.inner);
        if level.longest > MAX_CHAIN {
            return refuse(format!(
                "this code is nested too deeply: it chains more than {MAX_CHAIN} tokens; \
                 split it into several statements"
            ));
        }
        if token.kind == Kind::Open {
            outer.push(std::mem::take(&mut level));
        }
        if outer.len() > MAX_BRACKETS {
            return refuse(format!(
                "this code is nested too deeply: more than {MAX_BRACKETS} brackets are open; \
                 move the inner part into a function or a variable"
            ));
        }
    }
    Ok(level.longest)
}
