//! Parsing labels, sets, relabellings and hiding.

use super::ast::{Domain, Hiding, Label, Pair, Part, Set};
use super::parser::Parser;
use super::{Role, TokenKind};
use crate::{Error, Result};

impl Parser<'_> {
    pub fn sees_label(&self) -> bool {
        self.peek().kind == TokenKind::Lower || self.sees("[") || self.sees_set()
    }

    fn sees_set(&self) -> bool {
        self.sees("{") || self.sees_a(Role::Set)
    }

    pub fn label(&mut self) -> Result<Label> {
        let start = self.peek().span;
        let mut parts = vec![self.part()?];
        loop {
            if self.eat(".") {
                self.check_after_dot()?;
            } else if !self.sees("[") {
                return Ok(Label { parts, span: self.since(start) });
            }
            parts.push(self.part()?);
        }
    }

    fn check_after_dot(&self) -> Result<()> {
        let next = self.peek();
        let dot = self.previous().span;
        let touches = dot.end == next.span.start;
        let is_value = matches!(next.kind, TokenKind::Number(_) | TokenKind::Upper);
        if self.sees_label() || (touches && next.kind == TokenKind::Keyword) {
            Ok(())
        } else if touches && is_value {
            let fix = format!("write `[{0}]` in place of `.{0}`", next.text);
            self.refuse("a value in a label needs square brackets", &fix)
        } else {
            let fix = "delete it: only a process or a composite ends with a full stop";
            Err(Error::at(dot, "nothing of the label follows this full stop", fix))
        }
    }

    fn part(&mut self) -> Result<Part> {
        let token = self.peek();
        match token.kind {
            TokenKind::Lower if token.text == "tau" => {
                self.refuse("`tau` is the silent action", "use another name, and hide it with `\\`")
            }
            TokenKind::Lower => Ok(Part::Word(self.name().text)),
            _ if self.sees("[") => self.index(),
            _ if self.sees_set() => {
                let set = self.set()?;
                let domain = match self.after("\\", Self::set)? {
                    Some(without) => Domain::Difference(set, without),
                    None => Domain::Set(set),
                };
                Ok(Part::Each(None, Box::new(domain)))
            }
            _ => Err(self.not_an_action()),
        }
    }

    fn not_an_action(&self) -> Error {
        let token = self.peek();
        let fix = match token.kind {
            TokenKind::Keyword => "choose another name for the action".to_owned(),
            TokenKind::Number(_) => format!("write `[{}]`", token.text),
            _ if self.sees_a(Role::Range) || self.sees_a(Role::Const) => {
                format!("write `[{}]`", token.text)
            }
            TokenKind::Upper => {
                "start an action with a small letter, or declare this set above".into()
            }
            _ if self.sees("}") => "a set is never empty, and has no comma at its end".to_owned(),
            _ => "write an action, such as `open` or `read[i]`".to_owned(),
        };
        self.expected("an action", &fix)
    }

    fn index(&mut self) -> Result<Part> {
        self.expect("[", "write an index, such as `[i:0..3]`")?;
        let mut variable = None;
        if self.ahead(1).text == ":" {
            if self.peek().kind != TokenKind::Lower {
                return Err(self.expected("a variable", "start it with a small letter"));
            }
            let name = self.name();
            self.outline.names.push((Role::Variable, name.clone()));
            variable = Some(name);
            self.advance();
        }
        let part = if self.sees_set() {
            Part::Each(variable, Box::new(Domain::Set(self.set()?)))
        } else if self.sees_a(Role::Range) {
            Part::Each(variable, Box::new(Domain::NamedRange(self.name())))
        } else {
            let low = self.expr()?;
            match self.after("..", Self::expr)? {
                Some(high) => Part::Each(variable, Box::new(Domain::Range(low, high))),
                None if variable.is_none() => Part::Value(low),
                None => {
                    let fix = "write `low..high`, or a range or set that is declared above";
                    return Err(Error::at(low.span, "this is not a range or a set", fix));
                }
            }
        };
        self.expect("]", "close the index; each value has its own brackets, as in `a[i][j]`")?;
        Ok(part)
    }

    /// One or more indices, as after `forall`.
    pub fn indices(&mut self) -> Result<Label> {
        let start = self.peek().span;
        let mut parts = vec![self.index()?];
        while self.sees("[") {
            parts.push(self.index()?);
        }
        Ok(Label { parts, span: self.since(start) })
    }

    pub fn optional_indices(&mut self) -> Result<Option<Label>> {
        self.sees("[").then(|| self.indices()).transpose()
    }

    pub fn set(&mut self) -> Result<Set> {
        if self.sees_a(Role::Set) {
            return Ok(Set::Named(self.name()));
        }
        if !self.eat("{") {
            return Err(self.expected("a set", "write `{a, b}`, or a set that is declared above"));
        }
        let members = self.nested(|parser| parser.list(",", Self::label))?;
        self.check_label_ended()?;
        self.expect("}", "separate the members with commas, and close the set")?;
        Ok(Set::Listed(members))
    }

    /// Catches `a[1]b`, where a word cannot follow.
    pub fn check_label_ended(&self) -> Result<()> {
        let (last, next) = (self.previous(), self.peek());
        if matches!(last.text, "]" | "}")
            && next.kind == TokenKind::Lower
            && last.span.end == next.span.start
        {
            let fix = format!("write `{}.{}`", last.text, next.text);
            return self.refuse("the parts of a label are joined by a dot", &fix);
        }
        Ok(())
    }

    pub fn relabel(&mut self) -> Result<Vec<Pair>> {
        let pairs = self.after("/", Self::pairs)?.unwrap_or_default();
        if self.sees("/") {
            return self.refuse("two relabellings in a row", "merge them: `/{x/a, y/b}`");
        }
        Ok(pairs)
    }

    pub fn pairs(&mut self) -> Result<Vec<Pair>> {
        let fix = "write `{new/old, new/old}`";
        self.expect("{", fix)?;
        let pairs = self.nested(|parser| {
            parser.list(",", |parser| {
                if parser.eat("forall") {
                    return Ok(Pair::Forall(parser.indices()?, parser.pairs()?));
                }
                let new = parser.label()?;
                parser.check_label_ended()?;
                parser.expect("/", fix)?;
                Ok(Pair::Rename { new, old: parser.label()? })
            })
        })?;
        self.check_label_ended()?;
        self.expect("}", fix)?;
        Ok(pairs)
    }

    pub fn hiding(&mut self) -> Result<Option<Hiding>> {
        let interface = self.sees("@");
        if !self.eat("@") && !self.eat("\\") {
            return Ok(None);
        }
        Ok(Some(Hiding { interface, set: self.set()? }))
    }
}
