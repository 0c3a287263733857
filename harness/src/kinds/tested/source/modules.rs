//! A crate's modules, and which items in each are there for its tests.

use std::collections::BTreeSet;
use std::ops::Range;

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, ImplItem, Item};

use crate::base::Sources;
use crate::base::digest::hash;
use crate::base::paths::within;
use crate::kinds::tested::cfg::Cfg;
use crate::kinds::tested::generator::{has_test_attribute, is_test_attribute};
use crate::kinds::tested::outline::heading;
use crate::kinds::tested::refusal::Refusal;
use crate::kinds::tested::scope::Scope;
use crate::language::rust::quality::with_syntax;

/// A module that is not itself test code.
pub struct Module {
    pub scope: Scope,
    pub file: String,
    /// From its first item to where another could be added.
    pub inside: Range<usize>,
    pub entries: Vec<Entry>,
}

/// An item, or a member of an `impl` that is only for tests.
pub struct Entry {
    /// Where the comments above it start.
    pub lead: usize,
    pub bytes: Range<usize>,
    /// Its name, or for want of one a hash of its tokens, since a kit may hold this.
    pub name: String,
    pub gate: Gate,
    pub sort: Sort,
    /// The start and the end of the `impl` around it.
    pub frame: Vec<Range<usize>>,
}

/// When an item is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gate {
    Always,
    ForTests,
    NotForTests,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// `is_sought` if its file is found by its name.
    Module {
        is_sought: bool,
        lends_macros: bool,
    },
    MacroRules,
    Other,
}

#[derive(Default)]
pub struct Tree {
    pub modules: Vec<Module>,
    /// The first file that could not be read, whose modules are left out.
    pub refusal: Option<(String, Refusal)>,
    /// The names of the macros that generate tests.
    generators: BTreeSet<String>,
}

struct Walker<'a> {
    sources: &'a Sources,
    cfg: Cfg<'a>,
    file: &'a str,
    tree: &'a mut Tree,
    outlying: Vec<(String, Scope)>,
}

impl Tree {
    pub fn of(sources: &Sources, root: &str, cfg: Cfg) -> Self {
        let (mut tree, mut seen) = (Self::default(), BTreeSet::new());
        let mut waiting = vec![(root.to_owned(), Scope::of_root(root))];
        while let Some((file, scope)) = waiting.pop() {
            let Some(text) = sources.get(&file).filter(|_| seen.insert(file.clone())) else {
                continue;
            };
            let outlying = Vec::new();
            let mut walker = Walker { sources, cfg, file: &file, tree: &mut tree, outlying };
            let read = with_syntax(text, |parsed| {
                let parsed = parsed.map_err(Refusal::from)?;
                let lead = parsed.attrs.last().map_or(0, |last| last.span().byte_range().end);
                walker.module(&parsed.items, lead..text.len(), scope);
                Ok(())
            });
            waiting.extend(walker.outlying.into_iter().rev());
            if let Err(refusal) = read.unwrap_or_else(|deep| Err(deep.into())) {
                tree.refusal.get_or_insert((file, refusal));
            }
        }
        tree
    }

    pub fn files(&self) -> BTreeSet<&String> {
        self.modules.iter().map(|module| &module.file).collect()
    }
}

impl Walker<'_> {
    fn module(&mut self, items: &[Item], whole: Range<usize>, scope: Scope) {
        let (mut entries, mut from) = (Vec::new(), whole.start);
        for item in items {
            let bytes = item.span().byte_range();
            let lead = std::mem::replace(&mut from, bytes.end);
            let (attributes, name) = heading(item);
            let Some(mut gate) = self.gate(attributes) else { continue };
            let mut name = name.map(ToString::to_string);
            let (mut sort, mut is_test) = (Sort::Other, false);
            match item {
                Item::Mod(module) => {
                    name = Some(module.ident.to_string());
                    let has = |word| module.attrs.iter().any(|it| it.path().is_ident(word));
                    let is_sought = module.content.is_none() && !has("path");
                    sort = Sort::Module { is_sought, lends_macros: has("macro_use") };
                    is_test = gate != Gate::ForTests && !self.enter(module, &scope);
                }
                Item::Fn(_) => is_test = attributes.iter().any(|it| is_test_attribute(it.path())),
                Item::Macro(call) => {
                    let called = call.mac.path.segments.last().map(|last| last.ident.to_string());
                    is_test = has_test_attribute(call.mac.tokens.clone())
                        || called.is_some_and(|name| self.tree.generators.contains(&name));
                    self.tree.generators.extend(name.clone().filter(|_| is_test));
                    sort = if name.is_some() { Sort::MacroRules } else { Sort::Other };
                }
                Item::Impl(block) if gate == Gate::Always && block.trait_.is_none() => {
                    entries.extend(self.members(block));
                }
                _ => {}
            }
            if is_test && gate == Gate::Always {
                gate = Gate::ForTests;
            }
            let name = name.unwrap_or_else(|| match gate {
                Gate::NotForTests => hash(item.to_token_stream().to_string()),
                _ => String::new(),
            });
            entries.push(Entry { lead, bytes, name, gate, sort, frame: Vec::new() });
        }
        let first = items.first().map_or(whole.end, |item| item.span().byte_range().start);
        let file = self.file.to_owned();
        self.tree.modules.push(Module { scope, file, inside: first..whole.end, entries });
    }

    /// Follows `module`, unless it is one of tests whose `#[cfg(test)]` is inside it, or left out.
    fn enter(&mut self, module: &syn::ItemMod, outer: &Scope) -> bool {
        let (scope, candidates) = outer.inner(module, self.cfg);
        let is_named_so = module.ident == "tests" || module.ident == "test";
        if let Some((braces, items)) = &module.content {
            if is_named_so && has_test_attribute(module.to_token_stream()) {
                return false;
            }
            let (open, close) = (braces.span.open(), braces.span.close());
            self.module(items, open.byte_range().end..close.byte_range().start, scope);
            return true;
        }
        let mut paths = candidates.iter().filter_map(within);
        let Some(path) = paths.find(|path| self.sources.contains_key(path)) else { return true };
        let text = &self.sources[&path];
        if text.lines().any(|line| line.starts_with("#![cfg(test)]"))
            || (is_named_so && text.contains("#[test]"))
        {
            return false;
        }
        self.outlying.push((path.clone(), scope.found_in(&path, &candidates)));
        true
    }

    fn members(&self, block: &syn::ItemImpl) -> Vec<Entry> {
        let braces = block.brace_token.span;
        let header = block.impl_token.span.byte_range().start..braces.open().byte_range().end;
        let mut from = header.end;
        let entry = |member: &ImplItem| {
            let bytes = member.span().byte_range();
            let lead = std::mem::replace(&mut from, bytes.end);
            let (attributes, name) = match member {
                ImplItem::Fn(function) => (&function.attrs, &function.sig.ident),
                ImplItem::Const(constant) => (&constant.attrs, &constant.ident),
                _ => return None,
            };
            let gate = self.gate(attributes).filter(|gate| *gate != Gate::Always)?;
            let frame = vec![header.clone(), braces.close().byte_range()];
            Some(Entry { lead, bytes, name: name.to_string(), gate, sort: Sort::Other, frame })
        };
        block.items.iter().filter_map(entry).collect()
    }

    /// `None` for what is never compiled.
    fn gate(&self, attributes: &[Attribute]) -> Option<Gate> {
        match (self.cfg.keeps(attributes), self.cfg.without_tests().keeps(attributes)) {
            (true, true) => Some(Gate::Always),
            (true, false) => Some(Gate::ForTests),
            (false, true) => Some(Gate::NotForTests),
            (false, false) => None,
        }
    }
}
