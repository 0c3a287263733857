//! Values, and the parameters and variables that name them.

use std::fmt;
use std::rc::Rc;

use crate::syntax::Name;
use crate::{Error, Result, limits};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Number(i32),
    Label(Rc<str>),
}

impl Value {
    /// A label that is just a number is that number.
    pub fn of(label: &str) -> Self {
        label.parse().map_or_else(|_| Self::Label(label.into()), Self::Number)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Label(label) => label.fmt(f),
        }
    }
}

/// What a name in scope stands for.
#[derive(Clone)]
pub enum Meaning {
    Value(Value),
    /// Bound, but where LTSA refuses to read it. Holds the way round that.
    Unusable(&'static str),
}

/// A list that shares its tail, since every transition extends the scope of the one before.
#[derive(Clone, Default)]
pub struct Scope<'m>(Option<Rc<Binding<'m>>>);

struct Binding<'m> {
    name: &'m str,
    meaning: Meaning,
    outer: Scope<'m>,
    count: usize,
}

impl<'m> Scope<'m> {
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |binding| binding.count)
    }

    pub fn get(&self, name: &str) -> Option<&Meaning> {
        std::iter::successors(self.0.as_deref(), |binding| binding.outer.0.as_deref())
            .find(|binding| binding.name == name)
            .map(|binding| &binding.meaning)
    }

    pub fn with(&self, name: &'m Name, meaning: Meaning) -> Result<Self> {
        if let Some(Meaning::Value(_)) = self.get(&name.text) {
            let cause = format!("`{}` is already bound here", name.text);
            let fix = format!("use another name, or write `[{}]` for the same value", name.text);
            return Err(Error::at(name.span, cause, fix));
        }
        let count = self.len() + 1;
        limits::within(count, limits::VARIABLES, "variables in scope")
            .map_err(|error| error.within(name.span))?;
        Ok(Self(Some(Rc::new(Binding { name: &name.text, meaning, outer: self.clone(), count }))))
    }
}
