//! Tells the items that do a program's work from those that only add to its bulk.

use std::collections::{BTreeMap, BTreeSet};

use super::Source;
use super::outline::{Item, ItemKind};
use super::tokens::Lexed;

/// A function of at most this many statements is trivial.
pub const TRIVIAL: usize = 3;

/// An item's file and its position in that file's outline.
pub type ItemId = (usize, usize);

/// The items that are in use, not trivial, and not a copy of another under new names.
pub fn substantial(sources: &[Source], starter: &BTreeMap<String, String>) -> BTreeSet<ItemId> {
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

/// Follows names from what the harness calls: trait methods, `main`, and whatever the starter
/// names. A library that has none of those is entered through its public items.
fn reachable(sources: &[Source], starter: &BTreeMap<String, String>) -> BTreeSet<ItemId> {
    let mut given = BTreeSet::from(["main"]);
    for lexed in starter.values().filter_map(|text| Lexed::new(text).ok()) {
        given.extend(lexed.words(0..lexed.tokens.len()));
    }
    let item = |(file, position): ItemId| &sources[file].outline.items[position];
    let mut unseen = BTreeMap::<&str, Vec<ItemId>>::new();
    for (file, source) in sources.iter().enumerate() {
        for (position, item) in source.outline.items.iter().enumerate() {
            unseen.entry(&item.name).or_default().push((file, position));
        }
    }
    let select = |wanted: &dyn Fn(&Item) -> bool| -> Vec<ItemId> {
        unseen.values().flatten().copied().filter(|&id| wanted(item(id))).collect()
    };
    let mut pending =
        select(&|item| item.kind == ItemKind::TraitMethod || given.contains(item.name.as_str()));
    if pending.is_empty() {
        pending = select(&|item| item.public);
    }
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
