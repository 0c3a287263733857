//! Text to a [`Model`].

pub mod ast;
mod composite;
mod declaration;
mod expr;
mod label;
mod lexer;
mod parser;
mod process;
mod skipped;

use std::collections::HashSet;

pub use ast::Name;
use ast::{Body, Declaration, Local, Operand};
pub use lexer::{Token, TokenKind, tokens};
use parser::Parser;

use crate::{Result, Span};

/// A parsed FSP file.
#[derive(Debug)]
pub struct Model {
    pub(crate) declarations: Vec<Declaration>,
    outline: Outline,
}

/// What a name is introduced as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Const,
    Range,
    Set,
    Process,
    Composite,
    Progress,
    Local,
    Parameter,
    Variable,
    /// A menu, animation, fluent, assertion, constraint or import.
    Skipped,
}

/// Where things are in the text, for tools that judge or show it.
#[derive(Debug, Default)]
pub struct Outline {
    /// Every name that the text introduces.
    pub names: Vec<(Role, Name)>,
    /// The extent of each top-level declaration.
    pub declarations: Vec<Span>,
}

impl Model {
    pub fn parse(text: &str) -> Result<Self> {
        let mut parser = Parser::new(tokens(text)?);
        let mut declarations = Vec::new();
        while parser.peek().kind != TokenKind::EndOfFile {
            let start = parser.peek().span;
            if !parser.skip_declaration()? {
                declarations.push(parser.declaration()?);
            }
            parser.outline.declarations.push(parser.since(start));
        }
        Ok(Self { declarations, outline: parser.outline })
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// The names introduced in this role, in the text's order.
    pub fn names(&self, role: Role) -> impl Iterator<Item = &str> {
        let names = self.outline.names.iter();
        names.filter(move |(own, _)| *own == role).map(|(_, name)| name.text.as_str())
    }

    /// The composites that no other definition uses, in the text's order.
    pub fn roots(&self) -> Vec<&str> {
        let mut used = HashSet::new();
        for declaration in &self.declarations {
            let mut calls = Vec::new();
            match declaration {
                Declaration::Composite(composite) => {
                    composed_in(&composite.body, &mut calls);
                    calls.retain(|name| *name != composite.head.name.text);
                }
                Declaration::Process(process) => {
                    process.locals.iter().for_each(|local| inserted_in(&local.body, &mut calls));
                }
                _ => {}
            }
            used.extend(calls);
        }
        self.names(Role::Composite).filter(|name| !used.contains(name)).collect()
    }
}

fn composed_in<'m>(body: &'m Body, calls: &mut Vec<&'m str>) {
    match body {
        Body::If(parts) => {
            [&parts.1].into_iter().chain(&parts.2).for_each(|body| composed_in(body, calls));
        }
        Body::Forall(_, body) => composed_in(body, calls),
        Body::Term(term) => match &term.operand {
            Operand::Call(call) => calls.push(&call.name.text),
            Operand::Parallel(bodies) => bodies.iter().for_each(|body| composed_in(body, calls)),
        },
    }
}

fn inserted_in<'m>(local: &'m Local, calls: &mut Vec<&'m str>) {
    match local {
        Local::Reference { after, .. } => calls.extend(after.iter().map(|call| &*call.name.text)),
        Local::If(parts) => {
            [&parts.1].into_iter().chain(&parts.2).for_each(|local| inserted_in(local, calls));
        }
        Local::Choices(choices) => {
            choices.iter().for_each(|choice| inserted_in(&choice.then, calls))
        }
    }
}
