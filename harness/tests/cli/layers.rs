//! Imports point one way, as `docs/architecture.md` draws them.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};

use crate::support::{files, repository};

/// The modules of the diagram, each before all that may import it.
fn layers() -> Vec<String> {
    let page = std::fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let diagram = page.split_once("## Layers").unwrap().1.split("```").nth(1).unwrap();
    let rows = diagram.lines().skip(1).collect::<Vec<_>>().into_iter().rev();
    rows.flat_map(str::split_whitespace).map(str::to_owned).collect()
}

/// Adds each name that follows `crate::`, or enough `super::`s to leave a module `depth` deep.
fn find_imports(tokens: TokenStream, depth: usize, found: &mut BTreeSet<String>) {
    let (mut climbed, mut previous) = (0, [String::new(), String::new()]);
    for token in tokens {
        match &token {
            TokenTree::Punct(mark) if mark.as_char() == ':' => continue,
            TokenTree::Ident(word) if word == "crate" => climbed = depth,
            TokenTree::Ident(word) if word == "super" => climbed += 1,
            TokenTree::Ident(word) if std::mem::take(&mut climbed) >= depth => {
                found.insert(word.to_string());
            }
            TokenTree::Group(group) if std::mem::take(&mut climbed) >= depth => {
                let items = group.stream().into_iter().collect::<Vec<_>>();
                let paths = items.split(|token| token.to_string() == ",");
                found.extend(paths.filter_map(|path| Some(path.first()?.to_string())));
            }
            TokenTree::Group(group) => {
                find_imports(group.stream(), depth + usize::from(previous[0] == "mod"), found);
            }
            _ => climbed = 0,
        }
        let word =
            if let TokenTree::Ident(word) = token { word.to_string() } else { String::new() };
        previous = [std::mem::take(&mut previous[1]), word];
    }
}

/// For each file below a top-level module, the top-level modules that it names.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let sources = files(&repository().join("harness/src")).into_iter();
    let of_file = |(path, bytes): (String, Vec<u8>)| {
        let depth = path.trim_end_matches("/mod.rs").split('/').count();
        let mut found = BTreeSet::new();
        find_imports(String::from_utf8(bytes).unwrap().parse().unwrap(), depth, &mut found);
        (path, found)
    };
    let is_module =
        |path: &str| path.ends_with(".rs") && path.contains('/') && !path.starts_with("bin/");
    sources.filter(|(path, _)| is_module(path)).map(of_file).collect()
}

fn module(path: &str) -> &str {
    path.split('/').next().unwrap()
}

#[test]
fn every_spelling_of_an_import_is_found() {
    let text = "use crate::{a::X, b}; use super::super::c; use super::own; pub(crate) fn f() { m!(crate::d::g()) }
        mod tests { use super::super::own; }";
    let mut found = BTreeSet::new();
    find_imports(text.parse().unwrap(), 2, &mut found);
    assert_eq!(Vec::from_iter(found), ["a", "b", "c", "d"]);
}

#[test]
fn the_diagram_has_every_module_and_there_are_few() {
    let root = std::fs::read_to_string(repository().join("harness/src/lib.rs")).unwrap();
    let declared = root
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    assert_eq!(BTreeSet::from_iter(declared.map(str::to_owned)), BTreeSet::from_iter(layers()));
    assert!(layers().len() <= 18);
}

#[test]
fn a_module_imports_only_those_before_it() {
    let layers = layers();
    let place = |name: &str| layers.iter().position(|layer| layer == name).unwrap();
    for (path, imported) in imports() {
        for name in imported {
            assert!(place(&name) <= place(module(&path)), "{path} imports {name}");
        }
    }
}

#[test]
fn reports_only_render() {
    for (path, imported) in imports().iter().filter(|(path, _)| module(path) == "report") {
        for name in ["pipeline", "sandbox", "kinds", "publication"] {
            assert!(!imported.contains(name), "{path} imports {name}");
        }
    }
}
