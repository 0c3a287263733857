//! Parsing expressions.

use super::TokenKind;
use super::ast::{Expr, ExprKind, Operator};
use super::parser::Parser;
use crate::Result;

/// How tightly `+` binds. Declarations stop there, so that a following `||` is not swallowed.
const ADDITIVE: u8 = 8;

/// The operator that `text` spells, and how tightly it binds.
fn operator(text: &str) -> Option<(Operator, u8)> {
    Some(match text {
        "||" => (Operator::Or, 0),
        "&&" => (Operator::And, 1),
        "|" => (Operator::BitOr, 2),
        "^" => (Operator::BitXor, 3),
        "&" => (Operator::BitAnd, 4),
        "==" => (Operator::Equal, 5),
        "!=" => (Operator::Unequal, 5),
        "<" => (Operator::Less, 6),
        "<=" => (Operator::AtMost, 6),
        ">" => (Operator::Greater, 6),
        ">=" => (Operator::AtLeast, 6),
        "<<" => (Operator::ShiftLeft, 7),
        ">>" => (Operator::ShiftRight, 7),
        "+" => (Operator::Add, ADDITIVE),
        "-" => (Operator::Subtract, ADDITIVE),
        "*" => (Operator::Multiply, 9),
        "/" => (Operator::Divide, 9),
        "%" => (Operator::Remainder, 9),
        _ => return None,
    })
}

impl Parser<'_> {
    pub fn expr(&mut self) -> Result<Expr> {
        let expr = self.binary(0)?;
        if self.sees("=") {
            return self.refuse("`=` does not compare", "write `==`");
        }
        Ok(expr)
    }

    pub fn additive(&mut self) -> Result<Expr> {
        let expr = self.binary(ADDITIVE)?;
        if operator(self.peek().text).is_some() && !self.sees("||") {
            let cause = "a declaration allows only `+ - * / %` outside parentheses";
            return self.refuse(cause, "put the whole value in parentheses");
        }
        Ok(expr)
    }

    fn binary(&mut self, loosest: u8) -> Result<Expr> {
        self.nested(|parser| {
            let first = parser.unary()?;
            let mut rest = Vec::new();
            while let Some((operator, level)) = operator(parser.peek().text)
                && level >= loosest
            {
                parser.advance();
                rest.push((operator, parser.binary(level + 1)?));
            }
            if rest.is_empty() {
                return Ok(first);
            }
            let span = parser.since(first.span);
            Ok(Expr { kind: ExprKind::Chain(Box::new(first), rest), span })
        })
    }

    fn unary(&mut self) -> Result<Expr> {
        let start = self.peek().span;
        let kind = if self.eat("-") {
            ExprKind::Negate(Box::new(self.operand()?))
        } else if self.eat("!") {
            ExprKind::Not(Box::new(self.operand()?))
        } else {
            self.eat("+");
            return self.operand();
        };
        Ok(Expr { kind, span: self.since(start) })
    }

    fn operand(&mut self) -> Result<Expr> {
        let token = self.peek();
        let kind = match token.kind {
            TokenKind::Number(value) => {
                self.advance();
                ExprKind::Number(value)
            }
            TokenKind::Upper | TokenKind::Lower => ExprKind::Name(self.name().text),
            _ if self.eat("(") => {
                let inner = self.expr()?;
                self.expect(")", "close the parenthesis")?;
                inner.kind
            }
            _ if self.eat("'") => ExprKind::Quote(self.label()?),
            _ if self.eat("#") => ExprKind::Count(self.label()?),
            _ if self.eat("@") => self.pick()?,
            _ if matches!(token.text, "-" | "+" | "!") => {
                return self.refuse("two signs in a row", "use parentheses: `-(-1)`");
            }
            _ => return Err(self.expected("a value", "write a number, a constant or a variable")),
        };
        Ok(Expr { kind, span: self.since(token.span) })
    }

    fn pick(&mut self) -> Result<ExprKind> {
        let fix = "write `@(Set, position)`";
        self.expect("(", fix)?;
        let label = self.label()?;
        self.expect(",", fix)?;
        let position = self.expr()?;
        self.expect(")", fix)?;
        Ok(ExprKind::Pick(label, Box::new(position)))
    }
}
