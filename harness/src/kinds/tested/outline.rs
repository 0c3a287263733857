//! One file of tests, cut into the pieces that can be left out when they do not compile.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use regex::Regex;
use syn::spanned::Spanned;
use syn::{Attribute, Item, ItemFn, ItemMod, Meta, UseTree};

use super::cfg::{Cfg, arguments, text_value};
use super::imports::Imports;
use super::refusal::{Refusal, vet};
use crate::base::input::parse_number;

static WEIGHT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?im)^\s*///?\s*weight\s*[:=]\s*(\S*)").expect("a valid pattern")
});

/// A test, a helper, or one name in a `use`.
#[derive(Debug, Clone)]
pub struct Piece {
    pub file: String,
    pub bytes: Range<usize>,
    /// From the crate's root.
    pub module: Vec<String>,
    /// The name that it gives to other pieces.
    pub defines: Option<String>,
    /// Every name in it but those of fields and methods.
    pub mentions: BTreeSet<String>,
    pub test: Option<Test>,
}

#[derive(Debug, Clone)]
pub struct Test {
    pub function: String,
    /// Where its `#[test]` is.
    pub marker: Range<usize>,
    pub is_ignored: bool,
    /// What the message must contain, if the test should panic.
    pub should_panic: Option<String>,
    pub weight: f64,
}

/// A module, as far as the items in it need to know.
#[derive(Debug, Clone)]
pub struct Scope {
    pub module: Vec<String>,
    /// Where its `mod x;` looks for files, ending in `/`.
    pub folder: String,
    /// What its `#[path]` is relative to.
    pub base: String,
    pub weight: f64,
}

/// A `mod x;`, whose items are in another file.
pub struct Outlying {
    pub scope: Scope,
    pub candidates: Vec<String>,
    pub line: usize,
}

pub struct Outline<'a> {
    pub file: &'a str,
    pub text: &'a str,
    pub cfg: Cfg<'a>,
    pub library: &'a str,
    pub imports: &'a mut Imports,
    pub pieces: Vec<Piece>,
    pub outlying: Vec<Outlying>,
}

impl Outline<'_> {
    /// Reads `items`, which start at byte `from`.
    pub fn read(&mut self, items: &[Item], mut from: usize, scope: &Scope) -> Result<(), Refusal> {
        for item in items {
            let start = std::mem::replace(&mut from, item.span().byte_range().end);
            let (attributes, name) = heading(item);
            if !self.cfg.keeps(attributes) {
                continue;
            }
            vet(item, self.library)?;
            self.imports.note(item, self.file);
            let mut piece = self.piece(item, scope);
            piece.defines = name.map(ToString::to_string);
            match item {
                Item::Mod(module) => {
                    self.module(module, start, scope)?;
                    continue;
                }
                Item::Fn(function) => piece.test = self.test(function, start, scope)?,
                Item::Use(import) => self.split_use(&import.tree, scope),
                Item::Impl(block) if block.trait_.is_none() => {
                    let members: Vec<Piece> =
                        block.items.iter().map(|member| self.piece(member, scope)).collect();
                    self.pieces.extend(members);
                    piece.mentions.clear();
                }
                _ => {}
            }
            if matches!(item, Item::Use(_)) {
                piece.mentions.clear();
            }
            self.pieces.push(piece);
        }
        Ok(())
    }

    fn piece(&self, code: &impl ToTokens, scope: &Scope) -> Piece {
        let mut mentions = BTreeSet::new();
        collect_names(code.to_token_stream(), &mut mentions);
        let (file, module) = (self.file.to_owned(), scope.module.clone());
        Piece { file, bytes: code.span().byte_range(), module, defines: None, mentions, test: None }
    }

    /// Each member of a `{a, b}` is a piece, with its comma.
    fn split_use(&mut self, tree: &UseTree, scope: &Scope) {
        match tree {
            UseTree::Path(path) => self.split_use(&path.tree, scope),
            UseTree::Group(group) => {
                for member in group.items.pairs() {
                    self.pieces.push(Piece { mentions: [].into(), ..self.piece(&member, scope) });
                    self.split_use(member.value(), scope);
                }
            }
            _ => {}
        }
    }

    fn module(&mut self, module: &ItemMod, start: usize, outer: &Scope) -> Result<(), Refusal> {
        let name = module.ident.to_string();
        let stem = name.trim_start_matches("r#");
        let path = self.attribute(&module.attrs, "path").and_then(|(_, meta)| text_value(&meta));
        let folder = match &path {
            Some(path) => format!("{}{path}/", outer.base),
            None => format!("{}{stem}/", outer.folder),
        };
        let scope = Scope {
            module: [&outer.module[..], std::slice::from_ref(&name)].concat(),
            weight: self.weight(start, &module.ident)?.unwrap_or(outer.weight),
            base: folder.clone(),
            folder,
        };
        if let Some((braces, items)) = &module.content {
            return self.read(items, braces.span.open().byte_range().end, &scope);
        }
        let candidates = match path {
            Some(path) => vec![format!("{}{path}", outer.base)],
            None => vec![format!("{}{stem}.rs", outer.folder), format!("{}mod.rs", scope.folder)],
        };
        self.outlying.push(Outlying { scope, candidates, line: module.ident.span().start().line });
        Ok(())
    }

    fn test(&self, item: &ItemFn, start: usize, scope: &Scope) -> Result<Option<Test>, Refusal> {
        let Some((marker, _)) = self.attribute(&item.attrs, "test") else { return Ok(None) };
        let expected = |(_, meta): (_, Meta)| {
            text_value(&meta).or_else(|| text_value(arguments(&meta).first()?)).unwrap_or_default()
        };
        Ok(Some(Test {
            function: item.sig.ident.to_string(),
            marker,
            is_ignored: self.attribute(&item.attrs, "ignore").is_some(),
            should_panic: self.attribute(&item.attrs, "should_panic").map(expected),
            weight: self.weight(start, &item.sig.ident)?.unwrap_or(scope.weight),
        }))
    }

    fn attribute(&self, attributes: &[Attribute], name: &str) -> Option<(Range<usize>, Meta)> {
        attributes.iter().find_map(|attribute| {
            let found = self.cfg.expand(attribute).into_iter().find(|m| m.path().is_ident(name));
            Some((attribute.span().byte_range(), found?))
        })
    }

    /// A `// weight: 3` between byte `start` and an item's name.
    fn weight(&self, start: usize, name: &syn::Ident) -> Result<Option<f64>, Refusal> {
        let above = self.text.get(start..name.span().byte_range().start).unwrap_or_default();
        let Some(found) = WEIGHT.captures(above) else { return Ok(None) };
        let weight = parse_number(&found[1]).filter(|weight| (0.0..=1000.0).contains(weight));
        weight.map(Some).ok_or_else(|| Refusal {
            line: name.span().start().line,
            cause: format!("the weight of `{name}` is `{}`", &found[1]),
            fix: "write a number from 0 to 1000, like `// weight: 3`",
        })
    }
}

fn heading(item: &Item) -> (&[Attribute], Option<&syn::Ident>) {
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
