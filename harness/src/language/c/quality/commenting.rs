//! Commenting: files, types and long functions have comments that say something.

use std::collections::{BTreeMap, BTreeSet};

use super::Source;
use super::routines::name_of;
use crate::language::c::syntax::{Declared, Tree};
use crate::language::quality::prices::{
    MOST_SHARES, POINTS_FOR_HEADERS, POINTS_PER_DEAD_CODE, SHORT_HELPER, TRIVIAL,
};
use crate::language::quality::repetition::{self, Wording};
use crate::language::quality::{Deduction, prose};

/// A type or a function.
struct Item<'s, 'a> {
    source: &'s Source<'a>,
    name: &'a str,
    line: usize,
    comment: Wording<'a>,
    needs_comment: bool,
}

pub fn judge<'a>(
    sources: &[Source<'a>],
    used: &BTreeSet<&str>,
    discount: f64,
) -> Vec<Deduction<'a>> {
    let items = items(sources);
    let repeated = repetition::find(&Vec::from_iter(items.iter().map(|item| &item.comment)));
    let (mut deductions, mut shares) = (Vec::new(), 0.0);
    for (item, is_repeated) in items.iter().zip(repeated) {
        match item.comment.fault(is_repeated) {
            None => shares += f64::from(used.contains(item.name)),
            Some(fault) if item.needs_comment => {
                let hint =
                    "Put a comment above it that says what a reader cannot tell from the name.";
                deductions.push(item.source.deduct(
                    item.line,
                    0.0,
                    format!("`{}` {fault}", item.name),
                    hint,
                ));
                shares += 1.0;
            }
            Some(_) => {}
        }
    }
    deductions.iter_mut().for_each(|it| it.points = 100.0 / shares.min(MOST_SHARES / discount));
    for source in sources {
        let tree = &source.tree;
        let opening = tree.children(0).take_while(|at| tree.nodes[*at].kind == "comment");
        let opening = Vec::from_iter(opening.map(|at| tree.nodes[at].text)).join("\n");
        let stem = tree.path.rsplit_once('.').map_or(tree.path, |(stem, _)| stem);
        if let Some(fault) = Wording::new(stem, &bare(&opening), false).fault(false) {
            let hint = "Start the file with a comment that says what it is for and how it works.";
            let points = POINTS_FOR_HEADERS / sources.len() as f64;
            deductions.push(source.deduct(1, points, format!("this file {fault}"), hint));
        }
        for run in tree.nodes.chunk_by(|a, b| a.kind == "comment" && b.kind == "comment") {
            let mut comments = run.iter().filter(|node| node.kind == "comment");
            if let Some(dead) = comments.find(|node| bare(node.text).lines().any(prose::is_code)) {
                let (points, hint) =
                    (POINTS_PER_DEAD_CODE * discount, "Delete it; version control keeps old code.");
                deductions.push(source.deduct(
                    dead.line,
                    points,
                    "commented-out code".into(),
                    hint,
                ));
            }
        }
    }
    deductions
}

fn items<'s, 'a>(sources: &'s [Source<'a>]) -> Vec<Item<'s, 'a>> {
    // A function may be described where it is declared, as in a header.
    let mut declared: BTreeMap<&str, String> = BTreeMap::new();
    for Source { tree, .. } in sources {
        for at in (0..tree.nodes.len()).filter(|at| tree.declared(*at) == Some(Declared::Function))
        {
            let comment = comment_above(tree, at);
            if !comment.is_empty() {
                declared.entry(tree.nodes[at].text).or_insert(comment);
            }
        }
    }
    let mut items = Vec::new();
    for source in sources {
        let tree = &source.tree;
        let mut add = |at: usize, name: &'a str, needs_comment: bool| {
            let own = Some(comment_above(tree, at)).filter(|comment| !comment.is_empty());
            let comment =
                Wording::new(name, &own.or(declared.get(name).cloned()).unwrap_or_default(), true);
            items.push(Item { source, name, line: tree.nodes[at].line, comment, needs_comment });
        };
        for routine in source.routines.iter().filter(|routine| routine.statements > TRIVIAL) {
            add(routine.node, routine.name, routine.statements > SHORT_HELPER);
        }
        for (at, node) in tree.nodes.iter().enumerate() {
            let is_alias = tree.parent(at).kind == "type_definition";
            let is_named = || is_alias || tree.child(at, "name").is_some();
            if node.kind.ends_with("_specifier") && tree.child(at, "body").is_some() && is_named() {
                add(at, name_of(tree, if is_alias { node.parent } else { at }), true);
            }
        }
    }
    items
}

/// The comments just before the declaration that the node at `at` is, or is near the start of.
fn comment_above(tree: &Tree, mut at: usize) -> String {
    let is_part = |kind: &str| {
        ["declarator", "declaration", "function_definition", "type_definition"]
            .iter()
            .any(|it| kind.ends_with(it))
    };
    for _ in 0..8 {
        at = if at > 0 && is_part(tree.parent(at).kind) { tree.nodes[at].parent } else { at };
    }
    let before = &tree.nodes[..at];
    let count = before.iter().rev().take_while(|node| node.kind == "comment").count();
    // One at the end of a line of code is about that line.
    let taken = before[..at - count].last().filter(|node| node.is_leaf).map(|node| node.line);
    let above = before[at - count..].iter().filter(|node| Some(node.line) != taken);
    bare(&Vec::from_iter(above.map(|node| node.text)).join("\n"))
}

/// Without the marks that make it a comment.
fn bare(comments: &str) -> String {
    let line = |line| str::trim(line).trim_end_matches("*/").trim_start_matches(['/', '*', '!']);
    Vec::from_iter(comments.lines().map(line)).join("\n")
}
