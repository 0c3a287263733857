//! Evaluating expressions.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::scope::{Meaning, Scope, Value};
use crate::error::suggest;
use crate::syntax::ast::{Expr, ExprKind, Label, Operator};
use crate::{Budget, Error, Result, Span};

/// The constants, ranges and sets declared so far.
pub struct Globals<'m> {
    pub budget: &'m Budget,
    pub constants: HashMap<&'m str, Value>,
    pub ranges: HashMap<&'m str, RangeInclusive<i32>>,
    pub sets: HashMap<&'m str, Vec<String>>,
}

impl<'m> Globals<'m> {
    pub fn value(&self, expr: &'m Expr, scope: &Scope<'m>) -> Result<Value> {
        self.budget.work(2 + scope.len()).map_err(|error| error.within(expr.span))?;
        Ok(match &expr.kind {
            ExprKind::Number(number) => Value::Number(*number),
            ExprKind::Name(name) => self.look_up(name, scope).map_err(|e| e.within(expr.span))?,
            ExprKind::Negate(inner) => Value::Number(self.number(inner, scope)?.wrapping_neg()),
            // As in LTSA, where a negative number is true and yet its negation is too.
            ExprKind::Not(inner) => Value::Number((self.number(inner, scope)? <= 0).into()),
            ExprKind::Chain(first, rest) => {
                let mut left = self.value(first, scope)?;
                for (operator, operand) in rest {
                    let right = self.value(operand, scope)?;
                    left = apply(*operator, &left, &right, first.span.to(operand.span))?;
                }
                left
            }
            ExprKind::Quote(label) => self.quote(label, scope)?,
            ExprKind::Count(label) => Value::Number(self.expand(label, scope)?.len() as i32),
            ExprKind::Pick(label, position) => self.pick(label, position, scope)?,
        })
    }

    pub fn number(&self, expr: &'m Expr, scope: &Scope<'m>) -> Result<i32> {
        as_number(&self.value(expr, scope)?, expr.span)
    }

    pub fn holds(&self, condition: &'m Expr, scope: &Scope<'m>) -> Result<bool> {
        Ok(self.number(condition, scope)? != 0)
    }

    fn look_up(&self, name: &str, scope: &Scope) -> Result<Value> {
        self.budget.work(name.len() / 16 * (1 + scope.len()))?;
        match scope.get(name) {
            Some(Meaning::Value(value)) => Ok(value.clone()),
            Some(Meaning::Unusable(fix)) => {
                Err(Error::invalid(format!("`{name}` cannot be used here"), *fix))
            }
            None => self.constants.get(name).cloned().ok_or_else(|| self.unknown(name)),
        }
    }

    fn unknown(&self, name: &str) -> Error {
        if !name.starts_with(|first: char| first.is_ascii_uppercase()) {
            let fix = format!("bind it first, `[{name}:0..3]`, or write `'{name}` for the label");
            return Error::invalid(format!("there is no variable `{name}` here"), fix);
        }
        if self.ranges.contains_key(name) || self.sets.contains_key(name) {
            let fix =
                format!("declare it above, and let an action choose: `pick[i:{name}] -> Q[i]`");
            return Error::invalid(format!("`{name}` is a range or a set, not one value"), fix);
        }
        let known = self.constants.keys().chain(self.ranges.keys()).chain(self.sets.keys());
        let fix = suggest(name, known.copied(), &format!("declare it above: `const {name} = 1`"));
        Error::invalid(format!("there is no constant or parameter `{name}` here"), fix)
    }

    fn quote(&self, label: &'m Label, scope: &Scope<'m>) -> Result<Value> {
        match &self.expand(label, scope)?[..] {
            [(only, _)] => Ok(Value::of(only)),
            _ => Err(Error::at(label.span, "a quoted label must be one label", "pick one member")),
        }
    }

    fn pick(&self, label: &'m Label, position: &'m Expr, scope: &Scope<'m>) -> Result<Value> {
        let members = self.expand(label, scope)?;
        let wanted = self.number(position, scope)?;
        // As in LTSA, one past the end gives the last member.
        let member = usize::try_from(wanted)
            .ok()
            .and_then(|at| if at == members.len() { members.last() } else { members.get(at) });
        member.map(|(text, _)| Value::of(text)).ok_or_else(|| {
            let cause = format!("there is no member {wanted} in a set of {}", members.len());
            Error::at(position.span, cause, "count from 0, and stay below `#Set`")
        })
    }
}

fn as_number(value: &Value, span: Span) -> Result<i32> {
    match value {
        Value::Number(number) => Ok(*number),
        Value::Label(label) => Err(Error::at(
            span,
            format!("`{label}` is a label, where a number is needed"),
            "compare labels with `==` or `!=`, or bind a number, as in `b[i:0..3]`",
        )),
    }
}

fn apply(operator: Operator, left: &Value, right: &Value, span: Span) -> Result<Value> {
    if matches!(operator, Operator::Equal | Operator::Unequal) {
        return Ok(Value::Number(((left == right) == (operator == Operator::Equal)).into()));
    }
    let (a, b) = (as_number(left, span)?, as_number(right, span)?);
    Ok(Value::Number(match operator {
        Operator::Divide | Operator::Remainder if b == 0 => {
            let fix = "guard it with `when` or `if`; `&&` and `||` always evaluate both sides";
            return Err(Error::at(span, "this divides by zero", fix));
        }
        Operator::Or => (a != 0 || b != 0).into(),
        Operator::And => (a != 0 && b != 0).into(),
        Operator::BitOr => a | b,
        Operator::BitXor => a ^ b,
        Operator::BitAnd => a & b,
        Operator::Equal => (a == b).into(),
        Operator::Unequal => (a != b).into(),
        Operator::Less => (a < b).into(),
        Operator::AtMost => (a <= b).into(),
        Operator::Greater => (a > b).into(),
        Operator::AtLeast => (a >= b).into(),
        Operator::ShiftLeft => a.wrapping_shl(b as u32),
        Operator::ShiftRight => a.wrapping_shr(b as u32),
        Operator::Add => a.wrapping_add(b),
        Operator::Subtract => a.wrapping_sub(b),
        Operator::Multiply => a.wrapping_mul(b),
        Operator::Divide => a.wrapping_div(b),
        Operator::Remainder => a.wrapping_rem(b),
    }))
}
