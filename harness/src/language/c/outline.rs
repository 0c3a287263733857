//! C and C++ with all that a copier changes for free taken out: names, texts and includes.

use std::collections::BTreeSet;

use super::syntax::{Tree, parse_all};
use crate::base::Sources;
use crate::language::lexer::{Class, Lexeme, NAME, TEXT, lex};

/// For each file. The names of the libraries' functions and types stay, as they cannot be changed.
pub fn of(files: &Sources) -> Vec<Vec<Lexeme<'_>>> {
    let trees = parse_all(files);
    let mut own = BTreeSet::new();
    for tree in &trees {
        let names = (0..tree.nodes.len()).filter(|at| tree.declared(*at).is_some());
        own.extend(names.map(|at| tree.nodes[at].text));
    }
    let mut outlines = Vec::from_iter(trees.iter().map(lexemes));
    for Lexeme { class, text, .. } in outlines.iter_mut().flatten() {
        match class {
            Class::Text => *text = TEXT,
            Class::Word if own.contains(text) => *text = NAME,
            _ => {}
        }
    }
    outlines
}

fn lexemes<'a>(tree: &Tree<'a>) -> Vec<Lexeme<'a>> {
    if tree.nodes.is_empty() {
        return lex(tree.text);
    }
    let (mut lexemes, mut at) = (Vec::new(), 0);
    while let Some(node) = tree.nodes.get(at) {
        let line = node.line as u32;
        let is_std = node.text == "std" || node.text == "::" && tree.nodes[at - 1].text == "std";
        match node.kind {
            "preproc_include" | "using_declaration" => at = node.end - 1,
            // The body of a macro is one leaf.
            "preproc_arg" => {
                lexemes.extend(
                    lex(node.text).into_iter().map(|it| Lexeme { line: line + it.line - 1, ..it }),
                );
            }
            // Braces around one statement, and `std::`, are a matter of taste.
            "{" | "}" if tree.children(node.parent).nth(3).is_none() => {}
            kind if tree.is_token(at) && !is_std => {
                let is_text = kind.ends_with("string_literal");
                let class = if is_text { Class::Text } else { Class::Word };
                lexemes.push(Lexeme { class, text: node.text, line });
            }
            _ => {}
        }
        at += 1;
    }
    lexemes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(text: &str) -> String {
        let files = Sources::from([("a.cpp".to_owned(), text.to_owned())]);
        Vec::from_iter(of(&files)[0].iter().map(|it| it.text)).join(" ")
    }

    #[test]
    fn names_comments_includes_and_braces_leave_no_trace() {
        let plain = "#include <vector>\nint sum(std::vector<int> &all) { int total = 0;\n\
            for (auto x : all) total += x; puts(\"a\"); return total; }";
        let disguised = "using namespace std; /* mine */ int add(vector<int> &v) { int t = 0;\n\
            for (auto item : v) { t += item; } puts(\"b\"); return t; }";
        assert_eq!(outline(plain), outline(disguised));
        assert!(outline(plain).starts_with("int <name> ( vector < int > & <name> )"));
        assert_ne!(outline(plain), outline(&plain.replace("puts", "printf")));
    }
}
