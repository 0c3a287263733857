//! Code that may expand to tests: a macro call, or a function with an attribute like `#[rstest]`.

use std::ops::Range;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use serde::{Deserialize, Serialize};

use super::marks::Marks;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Generator {
    /// The macro's name.
    pub name: String,
    pub line: usize,
    pub last_line: usize,
    /// Whether its own text shows that it makes tests.
    pub is_sure: bool,
    pub marks: Marks,
    /// The parts of a call that may each make one test, with the name that each starts with.
    pub rows: Vec<(String, Range<usize>)>,
}

/// `#[test]`, or such as `#[rstest]`, `#[test_case]` and `#[tokio::test]`.
pub fn is_test_attribute(path: &syn::Path) -> bool {
    let name = path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
    name.contains("test") || name == "quickcheck"
}

pub fn has_test_attribute(tokens: TokenStream) -> bool {
    let mut after_hash = false;
    tokens.into_iter().any(|token| {
        let is_hash = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '#');
        let is_attribute = std::mem::replace(&mut after_hash, is_hash);
        let TokenTree::Group(group) = token else { return false };
        let is_test =
            group.delimiter() == Delimiter::Bracket && group.stream().to_string() == "test";
        (is_attribute && is_test) || has_test_attribute(group.stream())
    })
}

/// A call's arguments, cut after each function, or else each `;`, or else each `,`.
pub fn rows(arguments: TokenStream) -> Vec<(String, Range<usize>)> {
    let tokens = Vec::from_iter(arguments);
    let has = |text: &str| {
        tokens.iter().any(|it| !matches!(it, TokenTree::Group(_)) && it.to_string() == text)
    };
    let (has_functions, separator) = (has("fn"), if has(";") { ';' } else { ',' });
    let is_end = |token: &TokenTree| match token {
        TokenTree::Group(group) => has_functions && group.delimiter() == Delimiter::Brace,
        TokenTree::Punct(mark) => !has_functions && mark.as_char() == separator,
        _ => false,
    };
    let row = |row: &[TokenTree]| {
        let words = row.iter().filter(|token| matches!(token, TokenTree::Ident(_)));
        let name = words.map(ToString::to_string).find(|word| word != "fn" && word != "pub")?;
        let [first, last] = [row.first()?, row.last()?].map(|token| token.span().byte_range());
        Some((name, first.start..last.end))
    };
    tokens.split_inclusive(is_end).filter_map(row).collect()
}
