//! Functions and macros: their parameters, size and nesting.

use super::Source;
use crate::language::c::syntax::Tree;
use crate::language::lexer::lex;
use crate::language::quality::prices::{
    POINTS_PER_BRANCH, POINTS_PER_PARAMETER, POINTS_PER_STATEMENT, WORDS_PER_STATEMENT,
};
use crate::language::quality::{Deduction, Thresholds};

const CONTROL: [&str; 6] = ["if", "for", "while", "switch", "case", "try"];
const BRANCHES: [&str; 7] = [
    "if_statement",
    "for_statement",
    "for_range_loop",
    "while_statement",
    "do_statement",
    "switch_statement",
    "try_statement",
];

/// A function that is inside no other, or a macro.
pub struct Routine<'a> {
    pub name: &'a str,
    pub node: usize,
    pub statements: usize,
}

pub fn read(tree: Tree) -> Source {
    let (mut steps, mut words) = (vec![0], vec![0]);
    for (at, node) in tree.nodes.iter().enumerate() {
        let texts = match node.kind {
            "preproc_arg" => lex(node.text).iter().map(|it| it.text).collect(),
            _ if is_loop_header(&tree, at) => Vec::new(),
            _ => Vec::from_iter(tree.is_token(at).then_some(node.text)),
        };
        let is_step = |text: &&&str| **text == ";" || CONTROL.contains(text);
        let is_word = |text: &&&str| text.starts_with(|it: char| it.is_alphabetic() || it == '_');
        steps.push(steps[at] + texts.iter().filter(is_step).count());
        words.push(words[at] + texts.iter().filter(is_word).count());
    }
    let (mut routines, mut at) = (Vec::new(), 0);
    while let Some(node) = tree.nodes.get(at) {
        if !["function_definition", "preproc_function_def", "preproc_def", "lambda_expression"]
            .contains(&node.kind)
        {
            at += 1;
            continue;
        }
        let body = tree.child(at, "body").or(tree.child(at, "value")).unwrap_or(at);
        let by_words = (words[node.end] - words[body]).div_ceil(WORDS_PER_STATEMENT);
        let statements = (steps[node.end] - steps[body]).max(by_words);
        routines.push(Routine { name: name_of(&tree, at), node: at, statements });
        at = node.end;
    }
    Source { tree, steps, routines }
}

/// A semicolon in `for (..; ..; ..)` ends no statement.
fn is_loop_header(tree: &Tree, at: usize) -> bool {
    let parent = tree.parent(at);
    tree.nodes[at].kind == ";" && (parent.kind == "for_statement" || parent.field == "initializer")
}

/// Of a function, a prototype or a macro, without its class.
pub fn name_of<'a>(tree: &Tree<'a>, mut at: usize) -> &'a str {
    if tree.nodes[at].kind == "lambda_expression" {
        return "a lambda";
    }
    while !tree.nodes[at].is_leaf && tree.nodes[at].kind != "operator_name" {
        let inner = tree.child(at, "declarator").or(tree.child(at, "name"));
        at = inner.or(tree.children(at).last()).unwrap_or(at + 1);
    }
    tree.nodes[at].text
}

pub fn parameters<'a>(source: &Source<'a>, thresholds: &Thresholds) -> Vec<Deduction<'a>> {
    let (tree, limit) = (&source.tree, thresholds.max_parameters);
    let mut deductions = Vec::new();
    for (at, node) in tree.nodes.iter().enumerate() {
        // A prototype is charged where its function is defined.
        let is_declared =
            || ["declaration", "field_declaration"].contains(&tree.parent(node.parent).kind);
        if !["parameter_list", "preproc_params"].contains(&node.kind) || is_declared() {
            continue;
        }
        let count = tree.children(at).filter(|child| tree.nodes[*child].kind == ",").count() + 1;
        if count > limit {
            deductions.push(source.deduct(
                node.line,
                (count - limit) as f64 * POINTS_PER_PARAMETER,
                format!("this takes {count} parameters; the limit is {limit}"),
                "Put values that travel together in a struct, or split the function.",
            ));
        }
    }
    deductions
}

pub fn size<'a>(source: &Source<'a>, thresholds: &Thresholds) -> Vec<Deduction<'a>> {
    let limit = thresholds.max_statements;
    let deduct = |Routine { name, node, statements }: &Routine| {
        source.deduct(
            source.tree.nodes[*node].line,
            (statements - limit) as f64 * POINTS_PER_STATEMENT,
            format!("`{name}` is {statements} statements long; the limit is {limit}"),
            "Find a step that has a purpose of its own, and make it a function named for it.",
        )
    };
    source.routines.iter().filter(|routine| routine.statements > limit).map(deduct).collect()
}

pub fn nesting<'a>(source: &Source<'a>, thresholds: &Thresholds) -> Vec<Deduction<'a>> {
    let (tree, limit) = (&source.tree, thresholds.max_nesting);
    let (mut depths, mut deductions) = (vec![0; tree.nodes.len()], Vec::new());
    for (at, node) in tree.nodes.iter().enumerate() {
        let is_else_if = node.kind == "if_statement" && tree.parent(at).kind == "else_clause";
        let is_branch = BRANCHES.contains(&node.kind) && !is_else_if || is_macro_body(tree, at);
        depths[at] = depths[node.parent] + usize::from(is_branch);
        if is_branch && depths[at] > limit {
            deductions.push(source.deduct(
                node.line,
                POINTS_PER_BRANCH,
                format!("the code is nested {} deep here; the limit is {limit}", depths[at]),
                "Leave early with `return` or `continue`, or move the inner part into a function.",
            ));
        }
    }
    deductions
}

/// The statement after a macro that stands for a loop, as in `REP(i, n) { .. }`. The parser takes
/// the macro for a stray call, a call that lacks its semicolon, or a function.
pub fn is_macro_body(tree: &Tree, at: usize) -> bool {
    let (node, last) = (&tree.nodes[at], at.saturating_sub(1));
    let around = std::iter::successors(Some(last), |at| Some(tree.nodes[*at].parent)).take(4);
    let mut ended = around.map(|at| &tree.nodes[at]).filter(|before| before.end == at);
    let follows_gap = ended.any(|it| it.kind == "ERROR" || it.kind == ";" && it.text.is_empty());
    follows_gap && node.kind.ends_with("_statement")
        || node.kind == "function_definition" && tree.parent(at).kind == "compound_statement"
}
