//! Parsing the top level of a file.

use super::ast::{Declaration, Expr, Head, Modifiers, Name, Progress};
use super::parser::Parser;
use super::{Role, TokenKind};
use crate::{Error, Result};

impl Parser<'_> {
    pub fn declaration(&mut self) -> Result<Declaration> {
        if self.eat("const") {
            let name = self.declared_name("a constant")?;
            let value = self.additive()?;
            self.declare(Role::Const, &name)?;
            Ok(Declaration::Const(name, value))
        } else if self.eat("range") {
            let name = self.declared_name("a range")?;
            let low = self.additive()?;
            self.expect("..", "write `range R = 0..3`")?;
            let high = self.additive()?;
            self.declare(Role::Range, &name)?;
            Ok(Declaration::Range(name, low, high))
        } else if self.eat("set") {
            let name = self.declared_name("a set")?;
            if !self.sees("{") {
                return Err(self.expected("`{`", "list the members in braces: `set B = {A}`"));
            }
            let members = self.set()?;
            self.declare(Role::Set, &name)?;
            Ok(Declaration::Set(name, members))
        } else if self.eat("progress") {
            self.progress().map(Declaration::Progress)
        } else {
            self.definition()
        }
    }

    fn declared_name(&mut self, what: &str) -> Result<Name> {
        let name = self.upper(what)?;
        self.expect("=", "put `=` after the name")?;
        Ok(name)
    }

    fn progress(&mut self) -> Result<Progress> {
        let name = self.upper("a progress property")?;
        self.declare(Role::Progress, &name)?;
        let indices = self.optional_indices()?;
        self.expect("=", "write `progress Name = {actions}`")?;
        let condition = self.after("if", Self::label)?;
        if condition.is_some() {
            self.expect("then", "write `progress Name = if {a} then {b}`")?;
        }
        Ok(Progress { name, indices, condition, wanted: self.label()? })
    }

    fn definition(&mut self) -> Result<Declaration> {
        let modifiers = Modifiers {
            deterministic: self.eat("deterministic"),
            minimal: self.eat("minimal"),
            compose: self.eat("compose"),
            property: self.eat("property"),
        };
        let is_composite = self.eat("||");
        if self.peek().kind != TokenKind::Upper {
            return Err(self.not_a_definition());
        }
        let name = self.name();
        self.declare(if is_composite { Role::Composite } else { Role::Process }, &name)?;
        if self.sees("[") {
            let fix = match is_composite {
                true => "use a parameter: `||C(N=2) = ...`".to_owned(),
                false => format!(
                    "start with `{0} = {0}[0],` or, if this belongs to the process above, end \
                     that with `,` in place of `.`",
                    name.text
                ),
            };
            return self.refuse("the first definition of a process cannot have an index", &fix);
        }
        let head = Head { modifiers, name, parameters: self.parameters()? };
        self.expect("=", "put `=` after the name")?;
        Ok(match is_composite {
            true => Declaration::Composite(Box::new(self.composite(head)?)),
            false => Declaration::Process(Box::new(self.process(head)?)),
        })
    }

    fn not_a_definition(&self) -> Error {
        let fix = match self.peek().text {
            "." | ";" | "," => "delete it: nothing closes a `const`, `range`, `set` or `progress`",
            "deterministic" | "minimal" | "compose" | "property" => {
                "the order is `deterministic minimal compose property`, all before any `||`"
            }
            _ if self.peek().kind == TokenKind::Lower => {
                "start a process's name with a capital letter, or a comment with `//`"
            }
            _ => "start with `const`, `range`, `set`, `progress`, `||` or a process's name",
        };
        self.expected("a definition", fix)
    }

    pub fn parameters(&mut self) -> Result<Vec<(Name, Expr)>> {
        if !self.eat("(") {
            return Ok(Vec::new());
        }
        let parameters = self.list(",", |parser| {
            let name = parser.upper("a parameter")?;
            parser.outline.names.push((Role::Parameter, name.clone()));
            parser.expect("=", "give each parameter a default: `P(N=1)`")?;
            Ok((name, parser.expr()?))
        })?;
        self.expect(")", "separate the parameters with commas, and close them")?;
        Ok(parameters)
    }
}
