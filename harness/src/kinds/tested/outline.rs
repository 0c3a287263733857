//! One file of tests, cut into the pieces that can be left out when they do not compile.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, Item, ItemFn, ItemMod, Meta, UseTree};

use super::cfg::{arguments, text_value};
use super::generator::{Generator, has_test_attribute, is_test_attribute, rows};
use super::marks::Marks;
use super::piece::{Expectation, Piece, Test};
use super::reader::Reader;
use super::refusal::{OUTSIDE, Refusal};
use super::scope::Scope;
use super::suite::Suite;

/// A `mod x;`, whose items are in another file.
pub struct Outlying {
    pub scope: Scope,
    pub candidates: Vec<String>,
    pub line: usize,
}

pub struct Outline<'a> {
    pub file: &'a str,
    pub text: &'a str,
    pub reader: &'a Reader<'a>,
    pub suite: &'a mut Suite,
    pub outlying: Vec<Outlying>,
}

impl Outline<'_> {
    /// Reads `items`, which start at byte `from`.
    pub fn read(&mut self, items: &[Item], mut from: usize, scope: &Scope) -> Result<(), Refusal> {
        for item in items {
            let start = std::mem::replace(&mut from, item.span().byte_range().end);
            let (attributes, name) = heading(item);
            let title = match item {
                Item::Mod(module) => Some(&module.ident),
                Item::Macro(call) if name.is_none() => {
                    call.mac.path.segments.last().map(|it| &it.ident)
                }
                _ => name,
            };
            let marks = self.marks(start, title, item.span(), scope);
            // Even what is never compiled must stay out of a kit.
            if marks.as_ref().is_ok_and(|marks| marks.is_hidden) && !scope.marks.is_hidden {
                self.suite.marked_hidden.push((self.file.to_owned(), start..from));
            }
            if !self.reader.cfg.keeps(attributes) {
                continue;
            }
            self.suite.imports.note(item, self.file);
            let mut piece = self.piece(item, scope);
            piece.defines = name.map(ToString::to_string);
            match item {
                Item::Mod(module) => {
                    self.module(module, marks?, scope)?;
                    continue;
                }
                Item::Fn(function) => self.function(function, marks, &mut piece)?,
                Item::Macro(call) => self.macro_item(call, marks, &mut piece)?,
                Item::Const(_) => piece.is_assertion = name.is_none() && self.reader.has_assertions,
                Item::ExternCrate(other) => self.vet(&other.ident)?,
                Item::Use(import) => {
                    self.split_use(&import.tree, scope);
                    piece.mentions.clear();
                }
                Item::Impl(block) if block.trait_.is_none() => {
                    let members: Vec<Piece> =
                        block.items.iter().map(|member| self.piece(member, scope)).collect();
                    self.suite.pieces.extend(members);
                    piece.mentions.clear();
                }
                _ => {}
            }
            self.suite.pieces.push(piece);
        }
        Ok(())
    }

    fn piece(&self, code: &impl ToTokens, scope: &Scope) -> Piece {
        let mut mentions = BTreeSet::new();
        collect_names(code.to_token_stream(), &mut mentions);
        let (file, module) = (self.file.to_owned(), scope.module.clone());
        Piece { file, bytes: code.span().byte_range(), module, mentions, ..Piece::default() }
    }

    fn vet(&self, name: &syn::Ident) -> Result<(), Refusal> {
        let built_in = ["std", "core", "alloc", "self", self.reader.library];
        let mut known = built_in.into_iter().chain(self.reader.crates.iter().map(String::as_str));
        let (line, cause) = (name.span().start().line, format!("`{name}` is an outside crate"));
        known.any(|it| name == it).then_some(()).ok_or(Refusal { line, cause, fix: OUTSIDE })
    }

    /// Each member of a `{a, b}` is a piece, with its comma.
    fn split_use(&mut self, tree: &UseTree, scope: &Scope) {
        match tree {
            UseTree::Path(path) => self.split_use(&path.tree, scope),
            UseTree::Group(group) => {
                for member in group.items.pairs() {
                    let piece = Piece { mentions: [].into(), ..self.piece(&member, scope) };
                    self.suite.pieces.push(piece);
                    self.split_use(member.value(), scope);
                }
            }
            _ => {}
        }
    }

    fn module(&mut self, module: &ItemMod, marks: Marks, outer: &Scope) -> Result<(), Refusal> {
        let (scope, candidates) = outer.inner(module, self.reader.cfg);
        let scope = Scope { marks, ..scope };
        if let Some((braces, items)) = &module.content {
            return self.read(items, braces.span.open().byte_range().end, &scope);
        }
        self.outlying.push(Outlying { scope, candidates, line: module.ident.span().start().line });
        Ok(())
    }

    fn function(
        &self,
        item: &ItemFn,
        marks: Result<Marks, Refusal>,
        piece: &mut Piece,
    ) -> Result<(), Refusal> {
        let attribute = |name| self.reader.cfg.attribute(&item.attrs, name);
        let mut paths = item.attrs.iter().map(Attribute::path);
        if let Some(path) = paths.find(|path| is_test_attribute(path) && !path.is_ident("test")) {
            let name = path.to_token_stream().to_string().replace(' ', "");
            if self.reader.crates.is_empty() {
                let cause = format!("`#[{name}]` generates tests with an outside crate");
                return Err(Refusal { line: path.span().start().line, cause, fix: OUTSIDE });
            }
            piece.generator = Some(generator(name, item.span(), marks?));
        } else if let Some((marker, _)) = attribute("test") {
            let expected = |(_, meta): (_, Meta)| {
                let words = text_value(&meta).or_else(|| text_value(arguments(&meta).first()?));
                Expectation::Panic(words.unwrap_or_default())
            };
            let expectation = attribute("should_panic").map_or(Expectation::Return, expected);
            let test = Test::new(&item.sig.ident.to_string(), expectation, marks?);
            piece.test = Some(Test { marker, is_ignored: attribute("ignore").is_some(), ..test });
        }
        Ok(())
    }

    fn macro_item(
        &self,
        call: &syn::ItemMacro,
        marks: Result<Marks, Refusal>,
        piece: &mut Piece,
    ) -> Result<(), Refusal> {
        let makes_tests = has_test_attribute(call.mac.tokens.clone());
        let name = call.mac.path.segments.last().map(|it| it.ident.to_string()).unwrap_or_default();
        if call.ident.is_some() {
            piece.mentions.extend(makes_tests.then(|| "#[test]".to_owned()));
        } else if name != "thread_local" {
            let (is_sure, rows) = (makes_tests || name == "include", rows(call.mac.tokens.clone()));
            piece.generator =
                Some(Generator { is_sure, rows, ..generator(name, call.span(), marks?) });
            piece.is_assertion = self.reader.has_assertions;
        }
        Ok(())
    }

    /// By the comments between byte `start` and an item's `name`.
    fn marks(
        &self,
        start: usize,
        name: Option<&syn::Ident>,
        item: Span,
        scope: &Scope,
    ) -> Result<Marks, Refusal> {
        let end = name.map_or(item, syn::Ident::span);
        let above = self.text.get(start..end.byte_range().start).unwrap_or_default();
        let name = name.map_or("this".to_owned(), |name| format!("`{name}`"));
        scope.marks.under(above, &name, end.start().line)
    }
}

fn generator(name: String, span: Span, marks: Marks) -> Generator {
    let (line, last_line) = (span.start().line, span.end().line);
    Generator { name, line, last_line, is_sure: true, marks, rows: Vec::new() }
}

pub fn heading(item: &Item) -> (&[Attribute], Option<&syn::Ident>) {
    match item {
        Item::Const(item) => (&item.attrs, Some(&item.ident).filter(|name| *name != "_")),
        Item::Enum(item) => (&item.attrs, Some(&item.ident)),
        Item::ExternCrate(item) => (&item.attrs, None),
        Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
        Item::Impl(item) => (&item.attrs, None),
        Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
        Item::Mod(item) => (&item.attrs, None),
        Item::Static(item) => (&item.attrs, Some(&item.ident)),
        Item::Struct(item) => (&item.attrs, Some(&item.ident)),
        Item::Trait(item) => (&item.attrs, Some(&item.ident)),
        Item::Type(item) => (&item.attrs, Some(&item.ident)),
        Item::Use(item) => (&item.attrs, None),
        _ => (&[], None),
    }
}

fn collect_names(tokens: TokenStream, names: &mut BTreeSet<String>) {
    let mut dots = 0;
    for token in tokens {
        match &token {
            TokenTree::Ident(name) if dots != 1 => drop(names.insert(name.to_string())),
            TokenTree::Group(group) => collect_names(group.stream(), names),
            _ => {}
        }
        dots = if matches!(token, TokenTree::Punct(dot) if dot.as_char() == '.') {
            dots + 1
        } else {
            0
        };
    }
}
