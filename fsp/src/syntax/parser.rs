//! The parser's place in the tokens, and what it has learnt so far.

use std::collections::HashSet;

use super::ast::Name;
use super::{Outline, Role, Token, TokenKind};
use crate::{Error, Result, Span, limits};

pub struct Parser<'t> {
    /// Without comments, and ending in `EndOfFile`.
    tokens: Vec<Token<'t>>,
    at: usize,
    depth: usize,
    /// The grammar depends on which names are sets and ranges so far.
    declared: HashSet<(Role, String)>,
    pub outline: Outline,
}

impl<'t> Parser<'t> {
    pub fn new(mut tokens: Vec<Token<'t>>) -> Self {
        tokens.retain(|token| token.kind != TokenKind::Comment);
        let span = tokens.last().map_or(Span { start: 0, end: 0 }, |last| last.span);
        tokens.push(Token { kind: TokenKind::EndOfFile, text: "", span });
        Self { tokens, at: 0, depth: 0, declared: HashSet::new(), outline: Outline::default() }
    }

    pub fn peek(&self) -> Token<'t> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> Token<'t> {
        self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub fn previous(&self) -> Token<'t> {
        self.tokens[self.at.saturating_sub(1)]
    }

    pub fn advance(&mut self) -> Token<'t> {
        let token = self.peek();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    /// From `start` to the last token read.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.previous().span)
    }

    pub fn sees(&self, text: &str) -> bool {
        self.peek().text == text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        if seen {
            self.advance();
        }
        seen
    }

    pub fn expect(&mut self, text: &str, fix: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"), fix)) }
    }

    pub fn expected(&self, what: &str, fix: &str) -> Error {
        let token = self.peek();
        let found = match token.kind {
            TokenKind::EndOfFile => "the end of the file".to_owned(),
            TokenKind::Keyword => format!("the reserved word `{}`", token.text),
            _ => format!("`{}`", token.text),
        };
        Error::at(token.span, format!("expected {what}, found {found}"), fix)
    }

    /// An error at the next token.
    pub fn refuse<T>(&self, cause: &str, fix: &str) -> Result<T> {
        Err(Error::at(self.peek().span, cause, fix))
    }

    pub fn name(&mut self) -> Name {
        let token = self.advance();
        Name { text: token.text.to_owned(), span: token.span }
    }

    pub fn upper(&mut self, what: &str) -> Result<Name> {
        if self.peek().kind != TokenKind::Upper {
            let fix = format!("the name of {what} starts with a capital letter");
            return Err(self.expected(&format!("the name of {what}"), &fix));
        }
        Ok(self.name())
    }

    /// Records a top-level name, which must be new to its name space.
    pub fn declare(&mut self, role: Role, name: &Name) -> Result<()> {
        if !self.declared.insert((role, name.text.clone())) {
            let cause = format!("`{}` is already defined", name.text);
            return Err(Error::at(name.span, cause, "rename or delete one of the two"));
        }
        self.outline.names.push((role, name.clone()));
        Ok(())
    }

    pub fn sees_a(&self, role: Role) -> bool {
        let token = self.peek();
        token.kind == TokenKind::Upper && self.declared.contains(&(role, token.text.to_owned()))
    }

    /// Every recursion of the grammar passes through here, which bounds the stack.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == limits::NESTING {
            let cause = format!("this is nested more than {} deep", limits::NESTING);
            let error = Error::too_large(cause, "move the inner part to a definition of its own");
            return Err(error.within(self.peek().span));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// One or more items with a `separator` between them.
    pub fn list<T>(
        &mut self,
        separator: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `parse`, if the next token is `opener`.
    pub fn after<T>(
        &mut self,
        opener: &str,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.eat(opener) { parse(self).map(Some) } else { Ok(None) }
    }
}
