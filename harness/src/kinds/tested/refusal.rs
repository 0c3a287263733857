//! What a file of tests may not hold.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Item;
use syn::spanned::Spanned;

pub const OUTSIDE: &str = "tests may use only `std` and the students' library; do without it, or \
                           if it is that library, name it with the `crate` setting";
const BY_HAND: &str = "write each as its own `#[test] fn`; they may share a helper";

/// Something that botmark cannot run.
pub struct Refusal {
    pub line: usize,
    pub cause: String,
    pub fix: &'static str,
}

pub fn vet(item: &Item, library: &str) -> Result<(), Refusal> {
    let built_in = ["std", "core", "alloc", "self", library];
    let (cause, fix) = match item {
        Item::Macro(call) if has_test_attribute(call.mac.tokens.clone()) => {
            ("this macro generates tests, which botmark cannot find".to_owned(), BY_HAND)
        }
        Item::Macro(call) if call.mac.path.is_ident("include") => {
            let fix = "make that file a module, with `mod` and if need be `#[path]`";
            ("botmark cannot find tests through `include!`".to_owned(), fix)
        }
        Item::ExternCrate(other) if !built_in.iter().any(|name| other.ident == name) => {
            (format!("`{}` is an outside crate", other.ident), OUTSIDE)
        }
        Item::Fn(function) => match function.attrs.iter().find(|one| makes_tests(one.path())) {
            Some(attribute) => {
                let name = attribute.path().to_token_stream().to_string().replace(' ', "");
                (format!("`#[{name}]` generates tests with an outside crate"), BY_HAND)
            }
            None => return Ok(()),
        },
        _ => return Ok(()),
    };
    Err(Refusal { line: item.span().start().line, cause, fix })
}

/// Such as `rstest`, `test_case` or `tokio::test`.
fn makes_tests(path: &syn::Path) -> bool {
    let name = path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
    !path.is_ident("test") && (name.contains("test") || name == "quickcheck")
}

fn has_test_attribute(tokens: TokenStream) -> bool {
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
