//! Parsing primitive processes.

use super::ast::{Call, Choice, Expr, Head, Local, LocalDefinition, Name, Process};
use super::parser::Parser;
use super::{Role, TokenKind};
use crate::{Error, Result};

impl Parser<'_> {
    /// What follows the `=` of a process.
    pub fn process(&mut self, head: Head) -> Result<Process> {
        check_not_predefined(&head.name)?;
        let first = LocalDefinition { name: head.name.clone(), indices: None, body: self.local()? };
        let mut locals = vec![first];
        while self.eat(",") {
            locals.push(self.local_definition()?);
        }
        let extension = self.after("+", Self::set)?;
        let relabel = self.relabel()?;
        let hiding = self.hiding()?;
        match self.peek().text {
            "<<" | ">>" => {
                let fix = format!("add a composite: `||Urgent = {} << {{a}}.`", head.name.text);
                self.refuse("only a composite can have a priority", &fix)
            }
            "+" | "/" | "\\" | "@" => {
                self.refuse("this is out of order", "write `+`, then `/`, then one `\\` or `@`")
            }
            "|" => {
                self.refuse("this choice is outside the parentheses", "write `(a -> P | b -> Q)`")
            }
            _ => {
                self.full_stop(&head.name, "add `.` here, or `,` if a local definition follows")?;
                Ok(Process { head, locals, extension, relabel, hiding })
            }
        }
    }

    /// Blames the end of the definition, which may be many lines above the next token.
    pub fn full_stop(&mut self, name: &Name, fix: &str) -> Result<()> {
        if self.eat(".") {
            return Ok(());
        }
        let cause = format!("the definition of `{}` does not end with a full stop", name.text);
        Err(Error::at(self.previous().span, cause, fix))
    }

    fn local_definition(&mut self) -> Result<LocalDefinition> {
        if self.peek().kind != TokenKind::Upper {
            let fix = "start it with a capital letter, or end the process with `.` in place of `,`";
            return Err(self.expected("a local process", fix));
        }
        let name = self.name();
        check_not_predefined(&name)?;
        self.outline.names.push((Role::Local, name.clone()));
        if self.sees("(") {
            let fix = "use an index, `Q[i:0..3]`, or end the process above with `.`";
            return self.refuse("a local process cannot have parameters", fix);
        }
        let indices = (self.eat(".") || self.sees("[")).then(|| self.label()).transpose()?;
        self.expect("=", "write `Name = (action -> Next)`")?;
        Ok(LocalDefinition { name, indices, body: self.local()? })
    }

    fn local(&mut self) -> Result<Local> {
        self.nested(|parser| match parser.peek().kind {
            TokenKind::Upper => parser.reference(),
            _ if parser.eat("if") => Ok(Local::If(parser.conditional(Self::local)?)),
            _ if parser.eat("(") => {
                let choices = parser.list("|", Self::choice)?;
                match parser.peek().text {
                    "||" => parser.refuse("`||` composes processes", "write `|` for a choice"),
                    "->" => parser.refuse(
                        "nothing can follow a process",
                        "start an action with a small letter, or declare this set above",
                    ),
                    _ => {
                        parser
                            .expect(")", "close the choice, or put `|` before its next branch")?;
                        Ok(Local::Choices(choices))
                    }
                }
            }
            _ if parser.sees("when") => {
                parser.refuse("a guard must start a choice", "write `a -> (when (x) b -> P)`")
            }
            _ if parser.sees_label() => {
                parser.refuse("actions must be inside parentheses", "write `P = (a -> P).`")
            }
            _ => Err(parser.expected("a process", "write a process's name, `STOP` or `(a -> P)`")),
        })
    }

    /// What follows `if`.
    pub fn conditional<T>(
        &mut self,
        branch: fn(&mut Self) -> Result<T>,
    ) -> Result<Box<(Expr, T, Option<T>)>> {
        let condition = self.expr()?;
        self.expect("then", "write `if (condition) then P else Q`")?;
        Ok(Box::new((condition, branch(self)?, self.after("else", branch)?)))
    }

    fn reference(&mut self) -> Result<Local> {
        let mut after = Vec::new();
        let mut call = self.call()?;
        while self.eat(";") {
            after.push(call);
            call = self.call()?;
        }
        if !call.arguments.is_empty() {
            let fix = "keep the value in a local process: `P = Q[0], Q[i:0..3] = (a -> Q[2]).`";
            let cause = "a process cannot go on with new arguments";
            return Err(Error::at(self.since(call.name.span), cause, fix));
        }
        let mut indices = Vec::new();
        while self.eat("[") {
            let start = self.peek().span;
            indices.push(self.expr()?);
            if self.sees("..") || self.sees(":") {
                let fix = "let an action choose the value: `pick[i:0..1] -> Q[i]`";
                return Err(Error::at(start, "a reference names one process, not a range", fix));
            }
            self.expect("]", "close the index; each value has its own brackets, as in `Q[i][j]`")?;
        }
        Ok(Local::Reference { after, name: call.name, indices })
    }

    pub fn call(&mut self) -> Result<Call> {
        let name = self.upper("a process")?;
        let mut arguments = Vec::new();
        if self.eat("(") {
            arguments = self.list(",", Self::expr)?;
            self.expect(")", "separate the arguments with commas, and close them")?;
        }
        Ok(Call { name, arguments })
    }

    fn choice(&mut self) -> Result<Choice> {
        let guard = self.after("when", Self::expr)?;
        let is_process = self.peek().kind == TokenKind::Upper
            && !self.sees_label()
            && !matches!(self.ahead(1).text, "->" | ".");
        if self.sees("if") || self.sees("(") || is_process {
            let fix = match self.previous().text {
                "(" => {
                    "drop the parentheses: `a -> P`, `a -> if x then P else Q`; a composition \
                        is defined as `||Name = (P || Q).`"
                }
                _ => "start the branch with an action; for a condition, `when (x) a -> P`",
            };
            return self.refuse("a choice must start with an action", fix);
        }
        let mut actions = Vec::new();
        while actions.is_empty() || self.sees_label() {
            let action = self.label()?;
            self.check_label_ended()?;
            self.expect("->", "follow an action with `->`, and end on a process or `STOP`")?;
            actions.push(action);
        }
        if self.peek().kind == TokenKind::Keyword && !self.sees("if") && !self.sees("when") {
            return Err(self.expected("an action or a process", "choose another name"));
        }
        Ok(Choice { guard, actions, then: self.local()? })
    }
}

fn check_not_predefined(name: &Name) -> Result<()> {
    if matches!(name.text.as_str(), "STOP" | "END" | "ERROR") {
        let cause = format!("`{}` is predefined", name.text);
        return Err(Error::at(name.span, cause, "choose another name"));
    }
    Ok(())
}
