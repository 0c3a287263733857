//! Refuses shared state outside a monitor. The scheduler cannot see it, and so would miss its races.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};

use crate::base::Sources;
use crate::language::rust::quality::with_syntax;
use crate::results::{CompileError, Fault};

/// What `std::sync` has that changes behind a `&`. `Arc` only shares, and is welcome.
const SYNC_ITEMS: [&str; 10] = [
    "atomic", "Barrier", "Condvar", "LazyLock", "mpmc", "mpsc", "Mutex", "Once", "OnceLock",
    "RwLock",
];

const HINT: &str = "keep all that bots share inside a `Monitor`; of `std::sync`, use only `Arc`. \
    If the name is your own, rename it, or mention `std::sync` only in `use std::sync::Arc;`";

/// Names are compared, and not paths, so that no alias, glob or macro gets round it. Those of
/// `std::sync` count only in a crate that names `sync`, so a student may have a `Barrier` of their own.
pub fn refusal(files: &Sources) -> Option<CompileError> {
    let named = |(file, text): (&String, &String)| (file.clone(), names(text));
    let files: Vec<(String, Vec<(String, usize)>)> = files.iter().map(named).collect();
    let has_sync = files.iter().flat_map(|(_, names)| names).any(|(name, _)| name == "sync");
    let is_shared = |name: &str| name == "thread_local" || has_sync && SYNC_ITEMS.contains(&name);
    let (file, (name, line)) = files
        .iter()
        .find_map(|(file, names)| Some((file, names.iter().find(|(name, _)| is_shared(name))?)))?;
    let message = format!("`{name}` is shared state outside a monitor");
    Some(CompileError {
        text: format!("error: {message}\n  --> {file}:{line}\n  = help: {HINT}\n"),
        faults: vec![Fault::new(CompileError::NAME, message, HINT).at(file, *line)],
        sites: Vec::new(),
    })
}

/// Each identifier that matters outside tests, with its line.
fn names(text: &str) -> Vec<(String, usize)> {
    let parsed = with_syntax(text, |file| {
        let mut file = file.ok()?;
        Harmless.visit_file_mut(&mut file);
        let mut names = Vec::new();
        collect(file.into_token_stream(), &mut names);
        Some(names)
    });
    // What `include!` reads need not be a whole file of Rust.
    parsed.ok().flatten().unwrap_or_else(|| {
        let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
        let lines = text.lines().zip(1..);
        let words = lines.flat_map(|(line, number)| line.split(is_gap).map(move |it| (it, number)));
        let mut seen = BTreeSet::new();
        let firsts = words.filter(|(word, _)| matters(word) && seen.insert(*word));
        firsts.map(|(word, number)| (word.to_owned(), number)).collect()
    })
}

fn matters(name: &str) -> bool {
    ["sync", "thread_local"].contains(&name) || SYNC_ITEMS.contains(&name)
}

fn collect(tokens: TokenStream, names: &mut Vec<(String, usize)>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => collect(group.stream(), names),
            TokenTree::Ident(name) => {
                let plain = name.to_string().trim_start_matches("r#").to_owned();
                names.extend(matters(&plain).then(|| (plain, name.span().start().line)));
            }
            _ => {}
        }
    }
}

/// Drops tests, and the import of `Arc`, which opens nothing else of `std::sync`.
struct Harmless;

impl VisitMut for Harmless {
    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        let attributes = match &*item {
            syn::Item::Mod(it) => &it.attrs[..],
            syn::Item::Fn(it) => &it.attrs,
            syn::Item::Use(it) => &it.attrs,
            syn::Item::Static(it) => &it.attrs,
            syn::Item::Impl(it) => &it.attrs,
            syn::Item::Struct(it) => &it.attrs,
            _ => &[],
        };
        let is_test = |attribute: &syn::Attribute| match &attribute.meta {
            syn::Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
            meta => meta.path().is_ident("test"),
        };
        let is_arc = matches!(&*item, syn::Item::Use(it) if it.tree.to_token_stream().to_string() == "std :: sync :: Arc");
        if is_arc || attributes.iter().any(is_test) {
            *item = syn::Item::Verbatim(TokenStream::new());
        } else {
            visit_mut::visit_item_mut(self, item);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused_line(text: &str) -> Option<usize> {
        let error = refusal(&Sources::from([("node.rs".to_owned(), text.to_owned())]))?;
        error.faults[0].place.as_ref().map(|place| place.line)
    }

    #[test]
    fn shared_state_is_found_however_it_is_spelt() {
        for text in [
            "\nuse std::sync::atomic::AtomicBool;",
            "use std::sync::Arc;\nuse std::sync::{Arc as A, Mutex};",
            "use std::sync::*;\nstruct Node(Mutex<u8>);",
            "use std::{r#sync as s};\ntype Lock = s::r#RwLock<u8>;",
            "macro_rules! of { ($m:ident) => { std::sync::$m<u8> } }\ntype Lock = of!(Mutex);",
            "fn f() {\nthread_local!(static N: u8 = 0); }",
            "#[cfg(not(test))]\nuse std::sync::mpsc;",
            "1 +\nstd::sync::Mutex::new(1).into_inner().unwrap()",
        ] {
            assert_eq!(refused_line(text), Some(2), "{text}");
        }
    }

    #[test]
    fn what_shares_nothing_is_let_be() {
        for text in [
            "use std::sync::Arc; /** Not a Mutex. */ const WHY: &str = \"atomic\"; // thread_local",
            "use std::sync::Arc; struct Barrier(Arc<Monitor<bool>>);",
            "struct Barrier; type Mutex<T> = Monitor<T>;",
            "#[cfg(test)] mod tests { use std::sync::Mutex; }",
        ] {
            assert_eq!(refused_line(text), None, "{text}");
        }
    }
}
