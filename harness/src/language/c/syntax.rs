//! A file's syntax tree from tree-sitter, laid flat so that no depth of nesting needs recursion.

use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::Dialect;
use crate::base::Sources;

/// Each is a hundred of the parser's steps. Ordinary code takes one for every 100 bytes or so.
const CHECKS_PER_KIB: usize = 200;

pub struct Node<'a> {
    pub kind: &'static str,
    /// What it is to its parent, such as `body`. Often empty.
    pub field: &'static str,
    /// The root is its own.
    pub parent: usize,
    /// The place after its last descendant's.
    pub end: usize,
    pub text: &'a str,
    pub start: usize,
    /// From 1.
    pub line: usize,
    pub is_named: bool,
    /// It has no parts that matter: a word, a mark, a literal or a comment.
    pub is_leaf: bool,
}

/// In the order of the text, each node before its parts.
pub struct Tree<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub nodes: Vec<Node<'a>>,
}

/// What a name stands for, where it is declared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    Variable,
    Field,
    Function,
    Type,
    Constant,
    Generic,
}

/// Of each file. One that is too tangled to parse has no nodes.
pub fn parse_all(files: &Sources) -> Vec<Tree<'_>> {
    let is_plain_c = files.keys().all(|path| Dialect::of(path) != Some(Dialect::Cpp));
    let mut parser = Parser::new();
    let language = if is_plain_c { tree_sitter_c::LANGUAGE } else { tree_sitter_cpp::LANGUAGE };
    let language = tree_sitter::Language::new(language);
    let is_ready = parser.set_language(&language).is_ok();
    let mut trees = Vec::new();
    for (path, text) in files {
        let nodes = (is_ready && super::is_code(path)).then(|| flatten(&mut parser, text));
        trees.push(Tree { path, text, nodes: nodes.flatten().unwrap_or_default() });
    }
    trees
}

fn flatten<'a>(parser: &mut Parser, text: &'a str) -> Option<Vec<Node<'a>>> {
    let mut checks = 0..CHECKS_PER_KIB * (text.len() / 1024 + 10);
    let mut check = |_: &ParseState| {
        checks.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
    };
    let options = ParseOptions::new().progress_callback(&mut check);
    let mut from = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.reset();
    let tree = parser.parse_with_options(&mut from, None, Some(options))?;
    let (mut cursor, mut nodes, mut parent) = (tree.walk(), Vec::<Node>::new(), 0);
    loop {
        let node = cursor.node();
        let is_leaf = node.child_count() == 0
            || node.kind().ends_with("string_literal")
            || node.kind() == "char_literal";
        nodes.push(Node {
            kind: lasting(node.kind()),
            field: lasting(cursor.field_name().unwrap_or_default()),
            parent,
            end: nodes.len() + 1,
            text: text.get(node.byte_range()).unwrap_or_default(),
            start: node.start_byte(),
            line: node.start_position().row + 1,
            is_named: node.is_named(),
            is_leaf,
        });
        if !is_leaf && cursor.goto_first_child() {
            parent = nodes.len() - 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Some(nodes);
            }
            nodes[parent].end = nodes.len();
            parent = nodes[parent].parent;
        }
    }
}

/// The grammars' own copy of one of their names.
fn lasting(name: &str) -> &'static str {
    use std::collections::BTreeSet;
    static NAMES: std::sync::LazyLock<BTreeSet<String>> = std::sync::LazyLock::new(|| {
        let mut names = BTreeSet::from(["ERROR".to_owned()]);
        for language in
            [tree_sitter_c::LANGUAGE, tree_sitter_cpp::LANGUAGE].map(tree_sitter::Language::new)
        {
            let kinds =
                (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id));
            let fields =
                (1..=language.field_count() as u16).map(|id| language.field_name_for_id(id));
            names.extend(kinds.chain(fields).flatten().map(str::to_owned));
        }
        names
    });
    NAMES.get(name).map_or("", String::as_str)
}

impl<'a> Tree<'a> {
    pub fn parent(&self, at: usize) -> &Node<'a> {
        &self.nodes[self.nodes[at].parent]
    }

    pub fn children(&self, at: usize) -> impl Iterator<Item = usize> {
        let within = move |child: usize| (child < self.nodes[at].end).then_some(child);
        std::iter::successors(within(at + 1), move |child| within(self.nodes[*child].end))
    }

    pub fn child(&self, at: usize, field: &str) -> Option<usize> {
        self.children(at).find(|child| self.nodes[*child].field == field)
    }

    /// It and all its parts.
    pub fn span(&self, at: usize) -> Range<usize> {
        at..self.nodes[at].end
    }

    /// Whether it is a token of code. The parser invents empty ones to get past a macro.
    pub fn is_token(&self, at: usize) -> bool {
        let node = &self.nodes[at];
        node.is_leaf && node.kind != "comment" && !node.text.trim().is_empty()
    }

    /// What the node at `at` declares, if it is a name in a declaration.
    pub fn declared(&self, at: usize) -> Option<Declared> {
        let (node, parent) = (&self.nodes[at], self.parent(at));
        node.kind.ends_with("identifier").then_some(()).filter(|()| node.is_leaf)?;
        let is_bound =
            ["reference_declarator", "structured_binding_declarator"].contains(&parent.kind);
        Some(match (parent.kind, node.field) {
            ("type_parameter_declaration", _) | ("preproc_params", _) => Declared::Generic,
            ("preproc_def" | "preproc_function_def" | "enumerator", "name") => Declared::Constant,
            ("alias_declaration" | "namespace_definition", "name") => Declared::Type,
            (kind, "name") if kind.ends_with("_specifier") => {
                self.child(node.parent, "body").map(|_| Declared::Type)?
            }
            // In a function, `std::vector<int> sizes(n);` reads as a function's declaration.
            ("function_declarator", "declarator")
                if self.parent(self.nodes[node.parent].parent).kind != "compound_statement" =>
            {
                Declared::Function
            }
            (_, field) if field != "declarator" && !is_bound => return None,
            _ if node.kind == "type_identifier" => Declared::Type,
            _ if node.kind == "field_identifier" => Declared::Field,
            _ => Declared::Variable,
        })
    }
}
