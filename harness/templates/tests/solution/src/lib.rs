//! Exact fractions.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul};

/// A fraction in lowest terms, whose denominator is positive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fraction {
    numerator: i64,
    denominator: i64,
}

impl Fraction {
    /// Reduces to lowest terms. Panics with "zero denominator" if that is what it is given.
    pub fn new(numerator: i64, denominator: i64) -> Self {
        assert!(denominator != 0, "zero denominator");
        let divisor = greatest_divisor(numerator, denominator) * denominator.signum();
        Self { numerator: numerator / divisor, denominator: denominator / divisor }
    }

    /// Reads `3/4` or `3`, with any spaces around the numbers. The error says what is wrong.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
        let number = |part: &str| part.trim().parse().map_err(|_| format!("not a number: {part}"));
        match (number(top)?, number(bottom)?) {
            (_, 0) => Err("zero denominator".to_owned()),
            (numerator, denominator) => Ok(Self::new(numerator, denominator)),
        }
    }

    /// The numerator, then the denominator.
    pub fn parts(self) -> (i64, i64) {
        (self.numerator, self.denominator)
    }

    /// One divided by this, unless this is zero.
    pub fn reciprocal(self) -> Option<Self> {
        (self.numerator != 0).then(|| Self::new(self.denominator, self.numerator))
    }
}

/// Euclid's algorithm. The answer is never negative.
fn greatest_divisor(left: i64, right: i64) -> i64 {
    if right == 0 { left.abs() } else { greatest_divisor(right, left % right) }
}

impl Add for Fraction {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let numerator = self.numerator * other.denominator + other.numerator * self.denominator;
        Self::new(numerator, self.denominator * other.denominator)
    }
}

impl Mul for Fraction {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.numerator * other.numerator, self.denominator * other.denominator)
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (self.numerator * other.denominator).partial_cmp(&(other.numerator * self.denominator))
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts() {
            (whole, 1) => write!(formatter, "{whole}"),
            (numerator, denominator) => write!(formatter, "{numerator}/{denominator}"),
        }
    }
}
