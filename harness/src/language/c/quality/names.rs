//! Names: meaning, and one style of joining words.

use std::collections::BTreeSet;

use super::Source;
use crate::language::c::syntax::Declared;
use crate::language::quality::naming::{POINTS_PER_NAME, Role, meaningless};
use crate::language::quality::{Deduction, Thresholds};

const SCOPES: [&str; 6] = [
    "compound_statement",
    "for_statement",
    "for_range_loop",
    "function_definition",
    "lambda_expression",
    "field_declaration",
];

/// `Some(true)` for `snake_case`, `Some(false)` for `camelCase`, and `None` where it cannot be told.
fn is_snake(name: &str) -> Option<bool> {
    let name = name.trim_start_matches("m_").trim_matches('_');
    let is_camel = name.contains(char::is_uppercase);
    (name.starts_with(char::is_lowercase) && name.contains('_') != is_camel).then_some(!is_camel)
}

pub fn judge<'a>(source: &Source<'a>, thresholds: &Thresholds) -> Vec<Deduction<'a>> {
    let tree = &source.tree;
    let (mut scopes, mut names) = (vec![0; tree.nodes.len()], Vec::new());
    for (at, node) in tree.nodes.iter().enumerate() {
        let is_prototype =
            node.kind == "parameter_list" && tree.parent(node.parent).kind == "declaration";
        scopes[at] =
            if SCOPES.contains(&node.kind) || is_prototype { at } else { scopes[node.parent] };
        let reach = source.steps[tree.nodes[scopes[at]].end] - source.steps[at];
        let role = tree.declared(at).map(|declared| match declared {
            Declared::Variable => Role::Variable(reach),
            Declared::Field => Role::Field,
            Declared::Function => Role::Function,
            Declared::Type => Role::Type,
            Declared::Constant => Role::Constant,
            Declared::Generic => Role::Generic,
        });
        names.extend(role.map(|role| (node, role)));
    }
    // Some styles join functions' words in one way, and variables' in another.
    let usual = |of_functions: bool| {
        let own = names.iter().filter(|(_, role)| (*role == Role::Function) == of_functions);
        let distinct = BTreeSet::from_iter(own.map(|(node, _)| node.text));
        let count = |style| distinct.iter().filter(|name| is_snake(name) == Some(style)).count();
        count(true) >= count(false)
    };
    let (styles, mut charged) = ([usual(false), usual(true)], BTreeSet::new());
    let mut deductions = Vec::new();
    for (node, role) in &names {
        let style = styles[usize::from(*role == Role::Function)];
        let is_odd = *role != Role::Type && is_snake(node.text) == Some(!style);
        let odd = is_odd.then(|| {
            let style = if style { "snake_case" } else { "camelCase" };
            (format!("is not in {style}, as the others are"), "Keep to one style of names.")
        });
        let fault = odd.or_else(|| meaningless(node.text, *role, thresholds));
        if let Some((fault, hint)) = fault.filter(|_| charged.insert(node.text)) {
            let message = format!("`{}` {fault}", node.text);
            deductions.push(source.deduct(node.line, POINTS_PER_NAME, message, hint));
        }
    }
    deductions
}
