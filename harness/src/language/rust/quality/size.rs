//! Function size, counted from tokens, so that neither line breaks nor macros change it.

use std::ops::{AddAssign, Range, Sub};

use super::Source;
use super::tokens::{CONTROL, Kind, Lexed};
use crate::language::quality::prices::{POINTS_PER_STATEMENT, WORDS_PER_STATEMENT};
use crate::language::quality::{Deduction, Thresholds};

/// An amount of code.
#[derive(Clone, Copy, Default)]
pub struct Bulk {
    steps: usize,
    words: usize,
}

impl Bulk {
    pub fn statements(self) -> usize {
        self.steps.max(self.words.div_ceil(WORDS_PER_STATEMENT))
    }

    /// Whether it holds any statement, branch or loop, as opposed to plain data.
    pub fn has_steps(self) -> bool {
        self.steps > 0
    }
}

impl AddAssign for Bulk {
    fn add_assign(&mut self, more: Self) {
        self.steps += more.steps;
        self.words += more.words;
    }
}

impl Sub for Bulk {
    type Output = Self;

    fn sub(self, less: Self) -> Self {
        Self {
            steps: self.steps.saturating_sub(less.steps),
            words: self.words.saturating_sub(less.words),
        }
    }
}

/// Measures any range of a file's tokens in constant time.
pub struct Ruler {
    totals: Vec<Bulk>,
    ends: Vec<usize>,
}

impl Ruler {
    pub fn new(lexed: &Lexed) -> Self {
        let (mut total, mut totals) = (Bulk::default(), vec![Bulk::default()]);
        let mut brackets = Vec::new();
        for (index, token) in lexed.tokens.iter().enumerate() {
            match token.kind {
                Kind::Open => brackets.push(token.text),
                Kind::Close => drop(brackets.pop()),
                _ => {}
            }
            let ends_statement = token.text == ";" && brackets.last() != Some(&"[");
            let step = ends_statement || lexed.ends_arrow(index) || CONTROL.contains(&token.text);
            total += Bulk { steps: step.into(), words: (token.kind == Kind::Word).into() };
            totals.push(total);
        }
        let mut ends = vec![lexed.tokens.len(); totals.len()];
        let (mut end, mut outer) = (lexed.tokens.len(), Vec::new());
        for (index, token) in lexed.tokens.iter().enumerate().rev() {
            match (token.kind, token.text) {
                (Kind::Close, _) => outer.push(std::mem::replace(&mut end, index)),
                (Kind::Open, _) => end = outer.pop().unwrap_or(end),
                (_, "," | ";") => end = index,
                _ => {}
            }
            ends[index] = end;
        }
        Self { totals, ends }
    }

    pub fn bulk(&self, tokens: Range<usize>) -> Bulk {
        let total = |index: usize| self.totals[index.min(self.totals.len() - 1)];
        total(tokens.end) - total(tokens.start)
    }

    /// The next comma, semicolon or closing bracket at the level of token `index`.
    pub fn end_of_expression(&self, index: usize) -> usize {
        self.ends[index]
    }
}

pub(super) fn judge<'a>(source: &Source<'a>, thresholds: &Thresholds) -> Vec<Deduction<'a>> {
    let limit = thresholds.max_statements;
    (source.outline.routines.iter())
        .filter(|routine| routine.statements > limit)
        .map(|routine| {
            let (title, size) = (&routine.title, routine.statements);
            source.deduct(
                routine.line,
                (size - limit) as f64 * POINTS_PER_STATEMENT,
                format!("{title} is {size} statements long; the limit is {limit}"),
                "Find a step that has a purpose of its own, and make it a function named for it.",
            )
        })
        .collect()
}

pub fn describe(thresholds: &Thresholds) -> String {
    format!(
        "at most {} statements in a function; each one more costs {POINTS_PER_STATEMENT}. Every \
         `;`, branch, loop and match arm is a statement, or every {WORDS_PER_STATEMENT} names and \
         keywords if that gives more. Line breaks make no difference.",
        thresholds.max_statements
    )
}
