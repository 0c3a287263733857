//! Telling from the tests alone that they need something which is not there.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Ident, Item, Token, UseTree};

use super::cfg::{Cfg, arguments};
use super::outline::heading;
use super::refusal::{OUTSIDE, Refusal};

const STANDARD: [&str; 3] = ["std", "core", "alloc"];
const RELATIVE: [&str; 3] = ["crate", "self", "super"];
const PRIMITIVES: &str =
    "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
/// Macros whose arguments are code. Any other may make what it likes of them.
const PLAIN_MACROS: &str = "assert assert_eq assert_ne concat dbg debug_assert debug_assert_eq \
    debug_assert_ne eprint eprintln format include_bytes include_str matches panic print println vec \
    write writeln";

/// What the paths in one crate of tests start from, and what could supply that.
#[derive(Default)]
pub struct Imports {
    needs: Vec<Need>,
    /// Items, whatever has been imported by name, and whatever a macro might declare.
    declared: BTreeSet<String>,
    /// The first names, `super` and the like aside, of the paths that end in `*`.
    globs: BTreeSet<String>,
}

struct Need {
    /// A path's first name; `None` for an environment variable.
    root: Option<String>,
    file: String,
    line: usize,
}

impl Imports {
    /// Takes in an item that is compiled. The items of a module come by themselves.
    pub fn note(&mut self, item: &Item, file: &str, cfg: Cfg) {
        if let Item::Mod(module) = item {
            self.declared.insert(module.ident.to_string());
            return;
        }
        let before = self.needs.len();
        let mut scan = Scan { imports: self, file, cfg, is_partly_off: false };
        scan.visit_item(item);
        if scan.is_partly_off {
            self.needs.truncate(before);
        }
    }

    /// The first need that surely cannot be met, and its file. `may_export` says whether the
    /// library could have a module of some name.
    pub fn unmet(
        &self,
        library: &str,
        may_export: impl Fn(&str) -> bool,
    ) -> Option<(&str, Refusal)> {
        let is_met = |root: &str| {
            STANDARD.contains(&root)
                || RELATIVE.contains(&root)
                || PRIMITIVES.split(' ').any(|name| name == root)
                || root == library
                || root.starts_with(char::is_uppercase)
                || self.declared.contains(root)
                || STANDARD.iter().any(|name| self.globs.contains(*name))
                || (!self.globs.is_empty() && may_export(root))
        };
        let need = self.needs.iter().find(|need| !need.root.as_deref().is_some_and(is_met))?;
        let (cause, fix) = match &need.root {
            Some(name) => {
                (format!("`{name}` is an outside crate; the library is `{library}`"), OUTSIDE)
            }
            None => (
                "tests are compiled with no environment variables".to_owned(),
                "write the value out, or read a file among the tests with `include_str!`",
            ),
        };
        Some((&need.file, Refusal { line: need.line, cause, fix }))
    }
}

/// Reads one item.
struct Scan<'a> {
    imports: &'a mut Imports,
    file: &'a str,
    cfg: Cfg<'a>,
    /// A `#[cfg]` leaves some of it out, and that may be what has the needs.
    is_partly_off: bool,
}

impl Scan<'_> {
    fn need(&mut self, root: Option<String>, at: &Ident) {
        let (file, line) = (self.file.to_owned(), at.span().start().line);
        self.imports.needs.push(Need { root, file, line });
    }

    fn declare<'n>(&mut self, names: impl IntoIterator<Item = &'n Ident>) {
        self.imports.declared.extend(names.into_iter().map(Ident::to_string));
    }

    /// A macro may make a module of any name in it that does not itself start a path.
    fn declare_bare_names(&mut self, tokens: TokenStream) {
        let is_colon =
            |next: &TokenTree| matches!(next, TokenTree::Punct(it) if it.as_char() == ':');
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Ident(name) if !tokens.peek().is_some_and(is_colon) => {
                    self.declare([&name])
                }
                TokenTree::Group(group) => self.declare_bare_names(group.stream()),
                _ => {}
            }
        }
    }

    fn follow(&mut self, tree: &UseTree, path: &[&Ident]) {
        match tree {
            UseTree::Path(step) => {
                if path.is_empty() {
                    self.need(Some(step.ident.to_string()), &step.ident);
                }
                self.follow(&step.tree, &[path, &[&step.ident]].concat());
            }
            UseTree::Group(group) => group.items.iter().for_each(|one| self.follow(one, path)),
            UseTree::Name(name) if name.ident == "self" => self.declare(path.last().copied()),
            UseTree::Name(name) if path.is_empty() => {
                self.need(Some(name.ident.to_string()), &name.ident)
            }
            UseTree::Name(name) => self.declare([&name.ident]),
            UseTree::Rename(name) => self.declare([&name.rename]),
            UseTree::Glob(_) => {
                let mut names = path.iter().map(ToString::to_string);
                self.imports.globs.extend(names.find(|name| !RELATIVE.contains(&name.as_str())));
            }
        }
    }
}

impl Visit<'_> for Scan<'_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(import) => self.follow(&import.tree, &[]),
            Item::Mod(module) => self.declare([&module.ident]),
            Item::ExternCrate(other) => self.declare(other.rename.iter().map(|(_, name)| name)),
            Item::Enum(_) | Item::Struct(_) | Item::Trait(_) | Item::Type(_) => {
                self.declare(heading(item).1)
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        self.is_partly_off |= !self.cfg.keeps(std::slice::from_ref(attribute));
        for meta in self.cfg.expand(attribute).iter().filter(|meta| meta.path().is_ident("derive"))
        {
            arguments(meta).iter().for_each(|derived| self.visit_path(derived.path()));
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if let Some(first) = path.segments.first().filter(|_| path.segments.len() > 1) {
            self.need(Some(first.ident.to_string()), &first.ident);
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        match call.path.get_ident() {
            Some(name) if name == "env" || name == "option_env" => self.need(None, name),
            Some(name) if PLAIN_MACROS.split(' ').any(|plain| name == plain) => {
                let parsed = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
                parsed.iter().flatten().for_each(|argument| self.visit_expr(argument));
            }
            _ => self.declare_bare_names(call.tokens.clone()),
        }
    }
}
