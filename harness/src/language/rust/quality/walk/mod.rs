//! Reads a file's syntax tree into an [`Outline`].

mod macros;
mod visit;

use std::ops::Range;

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::{Attribute, Expr, Lit, Meta};

use super::outline::{Item, ItemKind, Name, Outline, Role, Routine, Signature};
use super::parameters;
use super::size::{Bulk, Ruler};
use super::tokens::Lexed;

/// Outlines a file that has passed the depth check.
pub fn outline(lexed: &Lexed) -> Outline {
    let mut walker = Walker {
        lexed,
        ruler: Ruler::new(lexed),
        outline: Outline::default(),
        body: None,
        context: Context::default(),
        scope: 0,
        block_end: lexed.tokens.len(),
        macro_layers: 0,
    };
    match syn::parse2::<syn::File>(lexed.stream.clone()) {
        Ok(file) if is_test(&file.attrs) => {}
        Ok(file) => {
            walker.outline.header = Some(docs(&file.attrs));
            walker.visit_file(&file);
        }
        // A fragment for `include!`, or syntax that rustc knows and syn does not.
        Err(_) => walker.loose_code("this file".into(), 1, 0..lexed.tokens.len(), |walker| {
            walker.unwrap_code(lexed.stream.clone());
        }),
    }
    walker.outline
}

struct Walker<'l> {
    lexed: &'l Lexed<'l>,
    ruler: Ruler,
    outline: Outline,
    body: Option<Body>,
    context: Context,
    /// The statements over which the pattern being read is visible.
    scope: usize,
    /// The last token of the innermost block.
    block_end: usize,
    macro_layers: usize,
}

/// The routine being read.
#[derive(Default)]
struct Body {
    depth: usize,
    branches: Vec<(usize, usize)>,
    closures: usize,
    /// The items declared inside it, which are measured on their own.
    nested: Bulk,
}

/// The `impl` or trait being read.
#[derive(Default)]
struct Context {
    owner: Option<String>,
    implements_trait: bool,
    public_trait: bool,
}

/// What every item starts with.
struct Heading<'t> {
    name: &'t Ident,
    attrs: &'t [Attribute],
    public: bool,
}

impl Walker<'_> {
    /// The tokens from one span to another, both included.
    fn between(&self, first: Span, last: Span) -> Range<usize> {
        self.lexed.index(first)..self.lexed.index(last) + 1
    }

    /// Whether an item is test code. In a macro it is not, since a macro can drop the attribute.
    fn skips(&self, attrs: &[Attribute]) -> bool {
        self.macro_layers == 0 && is_test(attrs)
    }

    fn name(&mut self, name: &Ident, role: Role) {
        if name != macros::METAVARIABLE {
            let (text, line) = (clipped(&name.unraw()), name.span().start().line);
            self.outline.names.push(Name { text, line, role });
        }
    }

    fn item(&mut self, kind: ItemKind, heading: Heading, end: Span) {
        let Heading { name, attrs, public } = heading;
        let tokens = self.between(name.span(), end);
        if name != macros::METAVARIABLE {
            self.outline.items.push(Item {
                kind,
                name: clipped(name),
                line: name.span().start().line,
                public,
                docs: docs(attrs),
                statements: self.ruler.bulk(tokens.clone()).statements(),
                tokens,
                owner: self.context.owner.clone(),
            });
        }
    }

    /// Keeps these tokens out of the size of the routine around them.
    fn set_apart(&mut self, tokens: Range<usize>) {
        if let Some(body) = &mut self.body {
            body.nested += self.ruler.bulk(tokens);
        }
    }

    /// Measures `tokens` as a routine of their own, and returns whether they are more than data.
    fn routine(
        &mut self,
        title: String,
        line: usize,
        tokens: Range<usize>,
        read: impl FnOnce(&mut Self),
    ) -> bool {
        self.set_apart(tokens.clone());
        let outer = self.body.replace(Body::default());
        read(self);
        let body = std::mem::replace(&mut self.body, outer).unwrap_or_default();
        let bulk = self.ruler.bulk(tokens) - body.nested;
        let is_code = bulk.has_steps() || body.closures > 0;
        let (statements, branches) = (bulk.statements(), body.branches);
        self.outline.routines.push(Routine { title, line, statements, branches });
        is_code
    }

    /// Reads what may be code or data, such as a constant's value. A table may be of any size.
    fn loose_code(
        &mut self,
        title: String,
        line: usize,
        tokens: Range<usize>,
        read: impl FnOnce(&mut Self),
    ) {
        if self.body.is_some() {
            read(self);
        } else if !self.routine(title, line, tokens, read) {
            self.outline.routines.pop();
        }
    }

    fn function(&mut self, heading: Heading, sig: &syn::Signature, block: Option<&syn::Block>) {
        if self.skips(heading.attrs) {
            return;
        }
        let title = format!("`{}`", clipped(&sig.ident));
        let line = sig.ident.span().start().line;
        let patterns = sig.inputs.iter().filter_map(|input| match input {
            syn::FnArg::Typed(typed) => Some(&*typed.pat),
            syn::FnArg::Receiver(_) => None,
        });
        let end = block.map_or(sig.paren_token.span.close(), |it| it.brace_token.span.close());
        if self.context.implements_trait {
            self.item(ItemKind::TraitMethod, heading, end);
        } else {
            self.item(ItemKind::Function, heading, end);
            self.name(&sig.ident, Role::Function);
            let parameters = patterns.clone().map(parameters::count).sum();
            self.outline.signatures.push(Signature { title: title.clone(), line, parameters });
        }
        self.visit_generics(&sig.generics);
        let start = block.map_or(end, |block| block.brace_token.span.open());
        let tokens = self.between(start, end);
        self.set_apart(self.between(sig.fn_token.span, start));
        for pattern in patterns {
            self.bind(pattern, tokens.clone());
            self.bind_surely(pattern);
        }
        if let Some(block) = block {
            self.within(Context::default(), |walker| {
                walker.routine(title, line, tokens, |walker| walker.visit_block(block));
            });
        }
    }

    fn within(&mut self, context: Context, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        read(self);
        self.context = outer;
    }

    /// Reads a pattern whose variables are visible over `tokens`.
    fn bind(&mut self, pattern: &syn::Pat, tokens: Range<usize>) {
        self.scope = self.ruler.bulk(tokens).statements();
        self.visit_pat(pattern);
    }

    /// Reads code that is one level deeper, and returns that level.
    fn deeper(&mut self, read: impl FnOnce(&mut Self)) -> usize {
        let Some(body) = &mut self.body else {
            read(self);
            return 0;
        };
        let outer = body.depth;
        body.depth += 1;
        read(self);
        if let Some(body) = &mut self.body {
            body.depth = outer;
        }
        outer + 1
    }

    /// Reads the inside of a branch or a loop.
    fn branch(&mut self, keyword: Span, read: impl FnOnce(&mut Self)) {
        let depth = self.deeper(read);
        if let Some(body) = &mut self.body {
            body.branches.push((keyword.start().line, depth));
        }
    }
}

/// Whether the item is compiled only for the student's own tests.
fn is_test(attrs: &[Attribute]) -> bool {
    attrs.iter().any(|attr| match &attr.meta {
        Meta::Path(path) => path.is_ident("test"),
        Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        Meta::NameValue(_) => false,
    })
}

/// A name is copied into each finding about it, so its length must be bounded.
fn clipped(name: &impl ToString) -> String {
    name.to_string().chars().take(100).collect()
}

fn docs(attrs: &[Attribute]) -> String {
    let lines = attrs.iter().filter_map(|attr| match &attr.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join("\n")
}
