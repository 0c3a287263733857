//! Reading past the declarations that change no process: menus, animations and temporal logic.

use super::parser::Parser;
use super::{Role, TokenKind};
use crate::Result;

const KEYWORDS: [&str; 6] = ["menu", "animation", "fluent", "assert", "constraint", "import"];

impl Parser<'_> {
    /// Skips one such declaration, and says whether one was next.
    pub fn skip_declaration(&mut self) -> Result<bool> {
        if !KEYWORDS.contains(&self.peek().text) {
            return Ok(false);
        }
        let keyword = self.advance();
        let name = self.upper(&format!("this {}", keyword.text))?;
        self.optional_indices()?;
        self.parameters()?;
        self.expect("=", "put `=` after the name")?;
        match keyword.text {
            "menu" => drop(self.label()?),
            "animation" => self.animation()?,
            "fluent" => self.fluent()?,
            "import" => self.string()?,
            _ => {
                self.formula()?;
                self.after("+", Self::set)?;
            }
        }
        self.outline.names.push((Role::Skipped, name));
        Ok(true)
    }

    fn string(&mut self) -> Result<()> {
        if self.peek().kind != TokenKind::Text {
            return Err(self.expected("a file's name", "put it in double quotes"));
        }
        self.advance();
        Ok(())
    }

    fn animation(&mut self) -> Result<()> {
        self.string()?;
        self.after("target", |parser| parser.upper("a process"))?;
        // `compose` may also be the modifier of the next definition.
        if self.ahead(1).text == "{" && self.eat("compose") {
            self.advance();
            self.list("||", |parser| parser.upper("an animation").and_then(|_| parser.relabel()))?;
            self.expect("}", "close the list of animations")?;
        }
        self.after("actions", Self::pairs)?;
        self.after("controls", Self::pairs)?;
        Ok(())
    }

    fn fluent(&mut self) -> Result<()> {
        let fix = "write `fluent Name = <starts, ends>`";
        self.expect("<", fix)?;
        self.label()?;
        self.expect(",", fix)?;
        self.label()?;
        self.expect(">", fix)?;
        self.after("initially", Self::additive).map(drop)
    }

    fn formula(&mut self) -> Result<()> {
        loop {
            if self.eat("forall") || self.eat("exists") {
                self.quantified()?;
            } else if !["!", "[]", "<>", "X"].iter().any(|operator| self.eat(operator)) {
                break;
            }
        }
        if self.eat("rigid") {
            return self.additive().map(drop);
        }
        if self.sees_label() {
            return self.label().map(drop);
        }
        if !self.sees("(") {
            self.upper("a fluent")?;
            self.optional_indices()?;
        }
        self.skip_parentheses()
    }

    /// In `forall [i:R] [i].go` the indices run into the label, which leaves `.go` to be read.
    fn quantified(&mut self) -> Result<()> {
        self.indices()?;
        self.eat(".");
        Ok(())
    }

    fn skip_parentheses(&mut self) -> Result<()> {
        let mut open = usize::from(self.eat("("));
        while open > 0 {
            if self.peek().kind == TokenKind::EndOfFile {
                return Err(self.expected("`)`", "close the formula"));
            }
            match self.advance().text {
                "(" => open += 1,
                ")" => open -= 1,
                _ => {}
            }
        }
        Ok(())
    }
}
