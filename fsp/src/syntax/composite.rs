//! Parsing composite processes.

use super::TokenKind;
use super::ast::{Body, Composite, Head, Label, Operand, Priority, Term};
use super::parser::Parser;
use crate::Result;

impl Parser<'_> {
    /// What follows the `=` of a composite.
    pub fn composite(&mut self, head: Head) -> Result<Composite> {
        let body = self.body()?;
        let high = self.sees("<<");
        let mut priority = None;
        if self.eat("<<") || self.eat(">>") {
            priority = Some(Priority { high, set: self.set()? });
        }
        let hiding = self.hiding()?;
        match self.peek().text {
            "||" if !self.sees_composite_head() => {
                self.refuse("a composition needs parentheses", "write `||C = (P || Q).`")
            }
            "/" | "<<" | ">>" | "\\" | "@" => {
                let fix = "write `/`, then one `<<` or `>>`, then one `\\` or `@`";
                self.refuse("this is out of order", fix)
            }
            "+" => self.refuse("a composite has no alphabet extension", "add it to a process"),
            _ => {
                self.full_stop(&head.name, "add `.` here")?;
                Ok(Composite { head, body, priority, hiding })
            }
        }
    }

    /// Whether the `||` ahead starts the next definition.
    fn sees_composite_head(&self) -> bool {
        self.ahead(2).text == "=" || (self.ahead(2).text == "(" && self.ahead(4).text == "=")
    }

    fn body(&mut self) -> Result<Body> {
        self.nested(|parser| {
            if parser.eat("if") {
                Ok(Body::If(parser.conditional(Self::body)?))
            } else if parser.eat("forall") {
                Ok(Body::Forall(parser.indices()?, Box::new(parser.body()?)))
            } else {
                parser.term().map(Body::Term)
            }
        })
    }

    fn term(&mut self) -> Result<Box<Term>> {
        let (sharing, prefix) = self.prefixes()?;
        let operand = if self.eat("(") {
            let bodies = if self.sees(")") { Vec::new() } else { self.list("||", Self::body)? };
            self.close_parallel()?;
            Operand::Parallel(bodies)
        } else {
            Operand::Call(self.call()?)
        };
        if self.sees("[") {
            let fix = "pass a parameter, `P(1)`, or label the process, `p[1]:P`";
            return self.refuse("a composite cannot index a process", fix);
        }
        Ok(Box::new(Term { sharing, prefix, operand, relabel: self.relabel()? }))
    }

    /// `sharing::prefix:`, of which either may be absent.
    fn prefixes(&mut self) -> Result<(Option<Label>, Option<Label>)> {
        let (mut sharing, mut prefix) = (None, None);
        while self.sees_label() {
            if prefix.is_some() {
                let fix = "join them, `x.y:P`, or use parentheses, `x:(y:P)`";
                return self.refuse("a process takes one `::` and then one `:`", fix);
            }
            let is_set = self.peek().kind == TokenKind::Upper;
            let label = self.label()?;
            self.check_label_ended()?;
            if sharing.is_none() && self.eat("::") {
                sharing = Some(label);
                continue;
            }
            let fix = match self.peek().text {
                "->" => "a composite has no actions: define a process, without the leading `||`",
                "::" => "join the two sharing prefixes, `x.y::P`",
                _ if is_set => "this name is a set; if a process has it too, rename one of them",
                _ => "write `label:Process`; a process's name starts with a capital letter",
            };
            self.expect(":", fix)?;
            prefix = Some(label);
        }
        if self.peek().kind == TokenKind::Upper && matches!(self.ahead(1).text, ":" | "::") {
            let fix = "declare the set above; a range needs brackets, as in `[R]:P`";
            return self.refuse("this is not a set", fix);
        }
        if self.sees("forall") || self.sees("if") {
            return self.refuse("this cannot follow a label directly", "put it in parentheses");
        }
        Ok((sharing, prefix))
    }

    fn close_parallel(&mut self) -> Result<()> {
        match self.peek().text {
            "\\" | "@" | "<<" | ">>" => self.refuse(
                "hiding and priority apply to a whole composite",
                "move it to the end, or give this part a `||` definition of its own",
            ),
            "|" => self.refuse("`|` is a choice between actions", "write `||` to compose"),
            _ => self.expect(")", "put `||` between processes, and close the parenthesis"),
        }
    }
}
