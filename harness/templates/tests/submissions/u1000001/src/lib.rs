//! Fractions, kept as a reduced pair.

use std::{cmp, fmt, ops};

/// The top, and then the bottom, which is above zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fraction(i64, i64);

impl Fraction {
    /// Cancels common factors, and moves any minus sign to the top.
    pub fn new(top: i64, bottom: i64) -> Self {
        if bottom == 0 {
            panic!("a fraction cannot have a zero denominator");
        }
        let (mut factor, mut rest) = (top.abs(), bottom.abs());
        while rest > 0 {
            (factor, rest) = (rest, factor % rest);
        }
        Self(top / factor * bottom.signum(), bottom.abs() / factor)
    }

    /// Understands one whole number, or two with a slash between them.
    pub fn parse(text: &str) -> Result<Self, String> {
        let numbers: Result<Vec<i64>, _> = text.split('/').map(|part| part.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[whole]) => Ok(Self(whole, 1)),
            Ok(&[top, bottom]) if bottom != 0 => Ok(Self::new(top, bottom)),
            _ => Err(format!("{text} is not a fraction")),
        }
    }

    /// Gives the top and the bottom.
    pub fn parts(self) -> (i64, i64) {
        (self.0, self.1)
    }

    /// Turns it upside down, which zero cannot be.
    pub fn reciprocal(self) -> Option<Self> {
        if self.0 == 0 { None } else { Some(Self::new(self.1, self.0)) }
    }
}

impl ops::Add for Fraction {
    type Output = Self;

    fn add(self, Self(top, bottom): Self) -> Self {
        Self::new(self.0 * bottom + top * self.1, self.1 * bottom)
    }
}

impl ops::Mul for Fraction {
    type Output = Self;

    fn mul(self, Self(top, bottom): Self) -> Self {
        Self::new(self.0 * top, self.1 * bottom)
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<cmp::Ordering> {
        (*self + Self(-other.0, other.1)).0.partial_cmp(&0)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.0)?;
        if self.1 > 1 { write!(out, "/{}", self.1) } else { Ok(()) }
    }
}
