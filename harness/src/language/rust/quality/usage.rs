//! Tells the items that do a program's work from those that only add to its bulk.

use std::collections::{BTreeMap, BTreeSet};

use super::Source;
use super::outline::{Item, ItemKind};
use super::tokens::Lexed;
use crate::language::quality::prose::listed;

/// A function of at most this many statements is trivial.
pub const TRIVIAL: usize = 3;
const STANDARD_METHODS: &str = "add as_ref clone cmp default deref drop eq fmt from from_str hash \
    index into_iter next partial_cmp try_from";

/// An item's file and its position in that file's outline.
pub type ItemId = (usize, usize);

/// The items that are in use, not trivial, and not a copy of another under new names.
pub fn substantial(sources: &[Source], starter: &[Lexed]) -> BTreeSet<ItemId> {
    let mut shapes = BTreeSet::new();
    let mut found = reachable(sources, starter);
    found.retain(|&(file, position)| {
        let item = &sources[file].outline.items[position];
        let tokens = sources[file].lexed.tokens.get(item.tokens.clone()).unwrap_or_default();
        let has_body = match item.kind {
            ItemKind::Function | ItemKind::TraitMethod => item.statements > TRIVIAL,
            ItemKind::Type => true,
            ItemKind::Value | ItemKind::Module => false,
        };
        has_body && shapes.insert(tokens.iter().map(|token| token.kind).collect::<Vec<_>>())
    });
    found
}

/// Follows names from where the program is entered. A type in use brings its trait methods.
fn reachable(sources: &[Source], starter: &[Lexed]) -> BTreeSet<ItemId> {
    let item = |(file, position): ItemId| &sources[file].outline.items[position];
    let mut all = Vec::new();
    let mut unseen = BTreeMap::<&str, Vec<ItemId>>::new();
    for (file, source) in sources.iter().enumerate() {
        for (position, item) in source.outline.items.iter().enumerate() {
            let owner = item.owner.as_deref().filter(|_| item.kind == ItemKind::TraitMethod);
            for name in owner.into_iter().chain([item.name.as_str()]) {
                unseen.entry(name).or_default().push((file, position));
            }
            all.push(((file, position), item));
        }
    }
    let mut pending = entry_points(&all, starter);
    let mut found = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            let owner = item(id).owner.as_deref().filter(|_| item(id).statements > TRIVIAL);
            for word in sources[id.0].lexed.words(item(id).tokens.clone()).chain(owner) {
                pending.extend(unseen.remove(word).unwrap_or_default());
            }
        }
    }
    found
}

/// `main` and what the starter declares; failing those, methods of traits that are neither the
/// student's nor the standard library's; failing those, the public items of a library.
fn entry_points(items: &[(ItemId, &Item)], starter: &[Lexed]) -> Vec<ItemId> {
    let mut given = BTreeSet::from(["main"]);
    for lexed in starter {
        let declarations = lexed.tokens.windows(2).filter(|pair| pair[0].text == "fn");
        given.extend(declarations.map(|pair| pair[1].text));
    }
    let functions = items.iter().filter(|(_, item)| item.kind == ItemKind::Function);
    let own: BTreeSet<&str> = functions.map(|(_, item)| item.name.as_str()).collect();
    let is_foreign = |name: &str| !own.contains(name) && !listed(STANDARD_METHODS, name);
    let rules: [&dyn Fn(&Item) -> bool; 3] = [
        &|item| given.contains(item.name.as_str()),
        &|item| item.kind == ItemKind::TraitMethod && is_foreign(&item.name),
        &|item| item.public,
    ];
    (rules.iter())
        .map(|rule| items.iter().filter(|(_, item)| rule(item)).map(|(id, _)| *id).collect())
        .find(|entries: &Vec<ItemId>| !entries.is_empty())
        .unwrap_or_default()
}
