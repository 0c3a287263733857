//! Layout: indentation follows structure, in any of the usual styles of braces.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::Source;
use super::routines::is_macro_body;
use crate::language::c::syntax::Tree;
use crate::language::quality::prices::{POINTS_PER_CROWDED_STATEMENT, POINTS_PER_LINE, long_line};
use crate::language::quality::{Deduction, Thresholds};

const TAB_WIDTH: usize = 4;
const HINT: &str = "Run `clang-format`, or your editor's formatter.";
const BLOCKS: [&str; 4] =
    ["compound_statement", "field_declaration_list", "declaration_list", "case_statement"];
/// Styles differ on where these go.
const FREE: [&str; 5] = ["comment", "access_specifier", "labeled_statement", "ERROR", "preproc_"];

/// A line's indentation, in columns and in bytes from the start of the file.
struct Margin {
    columns: usize,
    end: usize,
}

/// A statement or a closing brace that starts a line.
struct Placed {
    line: usize,
    /// It is indented from either of these.
    anchors: [usize; 2],
    /// How many steps in it may be.
    steps: &'static [usize],
}

pub fn judge<'a>(source: &Source<'a>, thresholds: &Thresholds) -> Vec<Deduction<'a>> {
    let (tree, margins) = (&source.tree, margins(source.tree.text));
    let (mut placed, mut deductions, mut previous) = (Vec::new(), Vec::new(), "");
    let columns = |line: usize| margins.get(line - 1).map_or(0, |margin| margin.columns);
    for (at, node) in tree.nodes.iter().enumerate().skip(1) {
        let starts_line = margins.get(node.line - 1).is_some_and(|margin| margin.end == node.start);
        match steps_of(tree, at) {
            Some(steps) if starts_line => {
                let (parent, owner) = (tree.parent(at), tree.parent(node.parent));
                let is_owned = BLOCKS.contains(&parent.kind) && !parent.field.is_empty();
                let anchors = [parent.line, if is_owned { owner.line } else { parent.line }];
                let anchors = if node.parent == 0 { [0; 2] } else { anchors.map(columns) };
                placed.push(Placed { line: node.line, anchors, steps });
            }
            Some(_)
                if node.is_named && [";", "{", "}"].contains(&previous) && !may_share(tree, at) =>
            {
                let message = "this statement should start a line".to_owned();
                deductions.push(source.deduct(
                    node.line,
                    POINTS_PER_CROWDED_STATEMENT,
                    message,
                    HINT,
                ));
            }
            _ => {}
        }
        previous = if tree.is_token(at) { node.text } else { previous };
    }
    let mut counts = BTreeMap::<usize, usize>::new();
    for own in placed.iter().filter(|it| it.steps == [1]) {
        *counts.entry(columns(own.line).saturating_sub(own.anchors[1])).or_default() += 1;
    }
    let usual = counts.range(2..=8).max_by_key(|(step, count)| (**count, Reverse(**step)));
    let step = usual.map_or(TAB_WIDTH, |(step, _)| *step);
    for Placed { line, anchors, steps } in placed {
        let mut allowed =
            anchors.iter().flat_map(|anchor| steps.iter().map(move |it| anchor + it * step));
        if !allowed.any(|allowed| allowed == columns(line)) {
            let (found, wanted) = (columns(line), anchors[1] + steps[0] * step);
            let message = format!("this line is indented {found} columns, and should be {wanted}");
            deductions.push(source.deduct(line, POINTS_PER_LINE, message, HINT));
        }
    }
    deductions.extend(long_lines(source, &margins, thresholds.max_line_length));
    deductions
}

fn margins(text: &str) -> Vec<Margin> {
    let mut start = 0;
    let margin = |line: &str| {
        let blank = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let next =
            |at: usize, it| if it == '\t' { (at / TAB_WIDTH + 1) * TAB_WIDTH } else { at + 1 };
        let end = start + blank.len();
        start += line.len();
        Margin { columns: blank.chars().fold(0, next), end }
    };
    text.split_inclusive('\n').map(margin).collect()
}

/// How many steps in from its parent the node may be, if it is a statement or a block's end.
fn steps_of(tree: &Tree, at: usize) -> Option<&'static [usize]> {
    let (node, parent) = (&tree.nodes[at], tree.parent(at));
    let is_block = BLOCKS.contains(&parent.kind);
    let is_body = ["body", "consequence"].contains(&node.field)
        && parent.kind != "function_definition"
        || parent.kind == "else_clause";
    Some(match node.kind {
        "}" if is_block => &[0],
        kind if !node.is_named || FREE.iter().any(|free| kind.starts_with(free)) => return None,
        _ if is_macro_body(tree, at) || node.field == "value" => return None,
        _ if node.parent == 0 => &[0],
        "case_statement" => &[1, 0],
        "compound_statement" if parent.kind == "case_statement" => &[1, 0],
        _ if parent.kind == "declaration_list" => &[1, 0],
        _ if parent.kind == "field_declaration_list" => &[1, 2],
        _ if is_block => &[1],
        kind if is_body && !BLOCKS.contains(&kind) && kind.ends_with("_statement") => &[1],
        _ => return None,
    })
}

/// The one statement of a function or lambda that is all on a line, as formatters leave it.
fn may_share(tree: &Tree, at: usize) -> bool {
    let block = tree.nodes[at].parent;
    ["function_definition", "lambda_expression"].contains(&tree.parent(block).kind)
        && tree.children(block).nth(3).is_none()
        && tree.nodes[tree.nodes[block].end - 1].line == tree.nodes[block].line
}

/// Comments and the text of strings do not count.
fn long_lines<'a>(source: &Source<'a>, margins: &[Margin], limit: usize) -> Vec<Deduction<'a>> {
    let tree = &source.tree;
    let tokens = (0..tree.nodes.len()).filter(|at| tree.is_token(*at)).map(|at| &tree.nodes[at]);
    let mut deductions = Vec::new();
    for line in Vec::from_iter(tokens).chunk_by(|a, b| a.line == b.line) {
        let (Some(margin), Some(last)) = (margins.get(line[0].line - 1), line.last()) else {
            continue;
        };
        let end = last.start + last.text.lines().next().unwrap_or_default().len();
        let texts = line.iter().filter(|node| node.kind.ends_with("string_literal"));
        let quoted: usize = texts.map(|node| node.text.width().saturating_sub(2)).sum();
        let code = tree.text.get(line[0].start..end).unwrap_or_default();
        let columns = (margin.columns + code.width()).saturating_sub(quoted);
        if let Some((points, message)) = long_line(columns, limit) {
            deductions.push(source.deduct(last.line, points, message, HINT));
        }
    }
    deductions
}
