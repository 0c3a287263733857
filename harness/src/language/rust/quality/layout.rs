//! Layout: indentation follows structure, and lines are neither crowded nor too long.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::Source;
use super::tokens::{Kind, Lexed, Token};
use crate::language::quality::prices::{
    COLUMNS_PER_CHARGE, MOST_FOR_A_LONG_LINE, POINTS_PER_CROWDED_STATEMENT, POINTS_PER_LINE,
    long_line,
};
use crate::language::quality::{Deduction, Thresholds};

const TAB_WIDTH: usize = 4;

/// An open bracket, or the file itself.
#[derive(Default)]
struct Bracket {
    is_block: bool,
    /// rustfmt leaves most macros as they were typed, and they have no one right shape.
    in_macro: bool,
    /// The indentation of the opening line and of its statement; the contents may follow either.
    anchors: Option<[usize; 2]>,
    /// The indentation of the statement being read.
    statement: usize,
    /// Whether commas in that statement may belong to generics, a `where` clause or a closure.
    has_list: bool,
    /// The line of a `{` that has code after it.
    opened_inline: Option<usize>,
    /// The line of the last `=>`.
    last_arm: usize,
}

/// How a line must stand to the bracket that it is in.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Level,
    OneStepIn,
    Inside,
    NotOutside,
}

/// A line that starts with a token.
struct Line<'a> {
    number: usize,
    margin: &'a str,
    place: Place,
    anchors: [usize; 2],
    /// The brackets open around it.
    depth: usize,
    in_macro: bool,
}

fn width(margin: &str) -> usize {
    margin.bytes().map(|blank| if blank == b'\t' { TAB_WIDTH } else { 1 }).sum()
}

pub(super) fn judge<'a>(source: &Source<'a>, thresholds: &Thresholds) -> Vec<Deduction<'a>> {
    let (lines, crowded) = read_lines(&source.lexed);
    let mut deductions = indentation(source, &lines);
    deductions.extend(crowded.into_iter().map(|(line, count)| {
        source.deduct(
            line,
            count as f64 * POINTS_PER_CROWDED_STATEMENT,
            format!("this line is crowded: it needs {count} more line break(s)"),
            "Give each statement a line of its own; `cargo fmt` does that outside macros.",
        )
    }));
    deductions.extend(long_lines(source, thresholds.max_line_length));
    deductions
}

/// Each line's place in the structure, and the number of breaks missing from crowded lines.
fn read_lines<'a>(lexed: &Lexed<'a>) -> (Vec<Line<'a>>, BTreeMap<usize, usize>) {
    let mut texts = (1..).zip(lexed.text.split('\n'));
    let (mut lines, mut crowded) = (Vec::new(), BTreeMap::new());
    let (mut bracket, mut outer) = (Bracket { is_block: true, ..Bracket::default() }, Vec::new());
    let (mut indent, mut last_line) = (0, 0);
    for (index, token) in lexed.tokens.iter().enumerate() {
        let previous = lexed.behind(index, 1);
        let after_statement = previous == ";" || lexed.follows_block(index);
        let starts = after_statement
            || ["", "{", "(", "["].contains(&previous)
            || previous == "," && !bracket.has_list;
        if token.line > last_line {
            let text = texts.find(|(number, _)| *number == token.line).map_or("", |(_, text)| text);
            let margin = &text[..text.len() - text.trim_start_matches([' ', '\t']).len()];
            let (place, anchors) =
                (bracket.place(token, starts), bracket.anchors.unwrap_or([0; 2]));
            indent = width(margin);
            let (depth, in_macro) = (outer.len(), bracket.in_macro);
            lines.push(Line { number: token.line, margin, place, anchors, depth, in_macro });
        } else if after_statement && bracket.is_crowded_by(token, previous) {
            *crowded.entry(token.line).or_default() += 1;
        } else if previous == "{" {
            bracket.opened_inline = Some(token.line);
        }
        if let Some(line) = bracket.crowded_block(lexed, index) {
            *crowded.entry(line).or_default() += 1;
        }
        last_line = token.last_line;
        if starts {
            (bracket.statement, bracket.has_list) = (indent, false);
        }
        match token.kind {
            Kind::Open => {
                let inner = Bracket {
                    is_block: token.text == "{",
                    in_macro: bracket.in_macro || opens_macro(lexed, index),
                    anchors: Some([indent, bracket.statement]),
                    ..Bracket::default()
                };
                outer.push(std::mem::replace(&mut bracket, inner));
            }
            Kind::Close => bracket = outer.pop().unwrap_or_default(),
            _ => bracket.has_list |= ["where", "<", "|"].contains(&token.text),
        }
    }
    (lines, crowded)
}

fn opens_macro(lexed: &Lexed, index: usize) -> bool {
    lexed.behind(index, 3) == "macro_rules"
        || index >= 2 && lexed.behind(index, 1) == "!" && lexed.tokens[index - 2].is_name()
}

impl Bracket {
    fn place(&self, token: &Token, starts_statement: bool) -> Place {
        let exact = self.is_block && !self.in_macro;
        match self.anchors {
            None if starts_statement => Place::Level,
            Some(_) if token.kind == Kind::Close && exact => Place::Level,
            Some(_) if starts_statement && exact => Place::OneStepIn,
            Some(_) if token.kind != Kind::Close && (starts_statement || exact) => Place::Inside,
            _ => Place::NotOutside,
        }
    }

    /// A line that holds a second match arm, or the start of a block that goes on below.
    fn crowded_block(&mut self, lexed: &Lexed, index: usize) -> Option<usize> {
        let Token { kind, line, .. } = lexed.tokens[index];
        if self.in_macro {
            None
        } else if lexed.ends_arrow(index) {
            (std::mem::replace(&mut self.last_arm, line) == line).then_some(line)
        } else {
            self.opened_inline.filter(|&opened| kind == Kind::Close && opened < line)
        }
    }

    /// Whether `token`, on the line where a statement ended, should have had a new line.
    fn is_crowded_by(&self, token: &Token, previous: &str) -> bool {
        if token.kind == Kind::Close {
            return self.is_block && !self.in_macro;
        }
        // A guard may follow a struct pattern, and `;` is also part of `[0; 8]`.
        self.is_block && (previous == ";" || token.text != "if") || token.text == "let"
    }
}

/// The file's own step of indentation: the commonest one.
fn usual_step(lines: &[Line]) -> usize {
    let mut votes = BTreeMap::<usize, usize>::new();
    for line in lines.iter().filter(|line| line.place == Place::OneStepIn) {
        *votes.entry(width(line.margin).saturating_sub(line.anchors[0])).or_default() += 1;
    }
    let winner = votes.range(2..=8).max_by_key(|&(step, count)| (count, Reverse(step.abs_diff(4))));
    winner.map_or(TAB_WIDTH, |(step, _)| *step)
}

fn indentation<'a>(source: &Source<'a>, lines: &[Line]) -> Vec<Deduction<'a>> {
    let step = usual_step(lines);
    let uses = |line: &Line, blank: char| !line.in_macro && line.margin.starts_with(blank);
    let starting = |blank| lines.iter().filter(|line| uses(line, blank)).count();
    let (odd_blank, odd, usual) = match starting('\t') > starting(' ') {
        true => (' ', "spaces", "tabs"),
        false => ('\t', "tabs", "spaces"),
    };
    let fault = |line: &Line| {
        let indent = width(line.margin);
        // A line that is in the right place is not blamed for an opening line that is not.
        let rightful = line.depth.saturating_sub(1) * step;
        let fits = line.anchors.iter().chain([&rightful]).any(|&anchor| match line.place {
            Place::Level => indent == anchor,
            Place::OneStepIn => indent == anchor + step,
            Place::Inside => indent > anchor,
            Place::NotOutside => indent >= anchor,
        });
        let steps = usize::from(matches!(line.place, Place::OneStepIn | Place::Inside));
        let expected = line.anchors[0] + steps * step;
        if uses(line, odd_blank) {
            Some(format!("this line is indented with {odd}, and most of the file with {usual}"))
        } else {
            (!fits).then(|| format!("this line is indented by {indent} columns, not {expected}"))
        }
    };
    let hint = "Indent one step for each open bracket; `cargo fmt` does that outside macros.";
    (lines.iter())
        .filter_map(|line| Some(source.deduct(line.number, POINTS_PER_LINE, fault(line)?, hint)))
        .collect()
}

/// Comments, the text of strings and the rules of macros are left out, since rustfmt does not break
/// them.
fn long_lines<'a>(source: &Source<'a>, limit: usize) -> Vec<Deduction<'a>> {
    let Lexed { text, tokens, .. } = &source.lexed;
    let hint = "Break the line, or name part of it with `let`.";
    let mut deductions = Vec::new();
    let mut end = 0;
    // The brackets that are open in a `macro_rules!`, and the token being read.
    let (mut in_rules, mut index) = (0_usize, 0);
    for line in tokens.chunk_by(|left, right| left.line == right.line) {
        let (mut columns, is_exempt) = (0, in_rules > 0);
        for token in line {
            let gap = text.get(end..token.offset).unwrap_or_default();
            columns += match gap.rsplit_once('\n') {
                Some((_, margin)) if margin.trim().is_empty() => width(margin),
                _ => gap.len().min(1),
            };
            columns += if token.text.contains('"') { 2 } else { token.text.width() };
            end = token.offset + token.text.len();
            match token.kind {
                Kind::Open if in_rules > 0 || source.lexed.behind(index, 3) == "macro_rules" => {
                    in_rules += 1;
                }
                Kind::Close => in_rules = in_rules.saturating_sub(1),
                _ => {}
            }
            index += 1;
        }
        if !is_exempt && let Some((points, message)) = long_line(columns, limit) {
            deductions.push(source.deduct(line[0].line, points, message, hint));
        }
    }
    deductions
}

pub fn describe(thresholds: &Thresholds) -> String {
    format!(
        "indentation follows the brackets, in steps of a tab or of 2 to 8 spaces, the same \
         throughout a file; each line that does not costs {POINTS_PER_LINE}. A statement that \
         shares a line costs {POINTS_PER_CROWDED_STATEMENT}. Code past column {} costs \
         {POINTS_PER_LINE} for every {COLUMNS_PER_CHARGE} columns, up to {MOST_FOR_A_LONG_LINE} a \
         line. Run `cargo fmt`.",
        thresholds.max_line_length
    )
}
