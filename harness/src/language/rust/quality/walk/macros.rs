//! Finds the code inside macro calls and definitions, which syn leaves as tokens.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::Visit;

use super::{Heading, Walker, clipped};
use crate::language::quality::prices::TRIVIAL;
use crate::language::rust::quality::outline::{ItemKind, Role, Signature};
use crate::language::rust::quality::tokens::CONTROL;

/// Stands in for `$name`, so that a rule's body parses as code.
pub const METAVARIABLE: &str = "__metavariable";
/// Each layer parses its contents again, so this bounds the time taken.
const MOST_LAYERS: usize = 12;

impl Walker<'_> {
    pub(super) fn call_macro(&mut self, call: &syn::Macro) {
        if self.body.is_some() {
            return self.unwrap_code(call.tokens.clone());
        }
        let brackets = call.delimiter.span();
        let tokens = self.between(brackets.open(), brackets.close());
        let title = format!("this call of `{}!`", clipped(&self.lexed.behind(tokens.start, 2)));
        self.routine(title, brackets.open().start().line, tokens, |walker| {
            walker.unwrap_code(call.tokens.clone());
        });
    }

    /// Judges each rule as a function, whose parameters are the expressions that it takes.
    pub(super) fn define_macro(&mut self, heading: Heading, definition: &syn::Macro) {
        let title = format!("`{}!`", clipped(heading.name));
        self.name(heading.name, Role::Function);
        self.item(ItemKind::Function, heading, definition.delimiter.span().close());
        let groups: Vec<Group> = (definition.tokens.clone().into_iter())
            .filter_map(|tree| if let TokenTree::Group(group) = tree { Some(group) } else { None })
            .collect();
        for [matcher, body] in groups.as_chunks().0 {
            let line = matcher.span().start().line;
            let parameters = (self.between(matcher.span_open(), matcher.span_close()))
                .filter(|&at| self.lexed.at(at) == "expr" && self.lexed.behind(at, 1) == ":")
                .count();
            self.outline.signatures.push(Signature { title: title.clone(), line, parameters });
            let tokens = self.between(body.span_open(), body.span_close());
            self.routine(title.clone(), line, tokens, |walker| {
                walker.unwrap_code(without_metavariables(body.stream()));
            });
        }
    }

    /// Reads tokens as items and statements, or as arguments, or failing that piece by piece.
    pub(super) fn unwrap_code(&mut self, code: TokenStream) {
        if self.macro_layers == MOST_LAYERS {
            return self.give_up(code);
        }
        self.macro_layers += 1;
        let arguments = Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
        if let Ok(statements) = syn::Block::parse_within.parse2(code.clone()) {
            statements.iter().for_each(|statement| self.visit_stmt(statement));
        } else if let Ok(arguments) = arguments.parse2(code.clone()) {
            arguments.iter().for_each(|argument| self.visit_expr(argument));
        } else {
            let trees: Vec<TokenTree> = code.into_iter().collect();
            trees.split_inclusive(ends_piece).for_each(|piece| self.read_piece(piece));
        }
        self.macro_layers -= 1;
    }

    fn give_up(&mut self, code: TokenStream) {
        let spans: Vec<_> = code.into_iter().map(|tree| tree.span()).collect();
        if let (Some(&first), Some(&last)) = (spans.first(), spans.last()) {
            let end = self.lexed.tokens.partition_point(|it| it.offset < last.byte_range().end);
            let bulk = self.ruler.bulk(self.lexed.index(first)..end);
            if bulk.has_steps() && bulk.statements() > TRIVIAL {
                self.outline.buried.get_or_insert(first.start().line);
            }
        }
    }

    /// Reads tokens up to a `;` or a block: as a declaration if one starts among them, or else
    /// bracket by bracket.
    fn read_piece(&mut self, piece: &[TokenTree]) {
        let find = |words: &[&str]| {
            let is_wanted = |word: &Ident| words.iter().any(|wanted| word == wanted);
            piece.iter().position(|tree| matches!(tree, TokenTree::Ident(word) if is_wanted(word)))
        };
        let declaration = find(&["fn", "impl", "struct", "enum", "trait", "let"]);
        for start in declaration.into_iter().flat_map(|keyword| [0, keyword]) {
            if let Ok(statement) = syn::parse2(piece[start..].iter().cloned().collect()) {
                return self.visit_stmt(&statement);
            }
        }
        let keyword = find(&CONTROL).or_else(|| find(&["else"]));
        for tree in piece {
            let TokenTree::Group(group) = tree else { continue };
            match keyword.filter(|_| group.delimiter() == Delimiter::Brace) {
                Some(at) => self.branch(piece[at].span(), |it| it.unwrap_code(group.stream())),
                None => self.unwrap_code(group.stream()),
            }
        }
    }
}

fn is_mark(tree: &TokenTree, marks: &str) -> bool {
    matches!(tree, TokenTree::Punct(mark) if marks.contains(mark.as_char()))
}

fn ends_piece(tree: &TokenTree) -> bool {
    is_mark(tree, ";") || matches!(tree, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace)
}

/// Turns `$name` into a plain name and `$(...)*` into a macro call. Every bracket and separator
/// stays, so the depth check still holds.
fn without_metavariables(body: TokenStream) -> TokenStream {
    let regroup = |delimiter, group: &Group| {
        let mut plain = Group::new(delimiter, without_metavariables(group.stream()));
        plain.set_span(group.span());
        TokenTree::Group(plain)
    };
    let mut plain = Vec::new();
    let mut trees = body.into_iter().peekable();
    while let Some(tree) = trees.next() {
        let is_operand =
            |next: &TokenTree| matches!(next, TokenTree::Ident(_) | TokenTree::Group(_));
        let operand = trees.next_if(|next| is_mark(&tree, "$") && is_operand(next));
        match (tree, operand) {
            (dollar, Some(TokenTree::Group(repeated))) => {
                plain.push(Ident::new(METAVARIABLE, dollar.span()).into());
                plain.push(Punct::new('!', Spacing::Alone).into());
                plain.push(regroup(Delimiter::Brace, &repeated));
                plain.extend(trees.next_if(|separator| is_mark(separator, ",;")));
                trees.next_if(|repeater| is_mark(repeater, "*+?"));
            }
            (_, Some(name)) => plain.push(Ident::new(METAVARIABLE, name.span()).into()),
            (TokenTree::Group(group), None) => plain.push(regroup(group.delimiter(), &group)),
            (other, None) => plain.push(other),
        }
    }
    plain.into_iter().collect()
}
