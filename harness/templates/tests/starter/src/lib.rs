//! Exact fractions.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul};

/// A fraction in lowest terms, whose denominator is positive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fraction {
    // TODO: choose the fields.
}

impl Fraction {
    /// Reduces to lowest terms. Panics with "zero denominator" if that is what it is given.
    pub fn new(numerator: i64, denominator: i64) -> Self {
        todo!("reduce {numerator}/{denominator}")
    }

    /// Reads `3/4` or `3`, with any spaces around the numbers. The error says what is wrong.
    pub fn parse(text: &str) -> Result<Self, String> {
        todo!("read {text}")
    }

    /// The numerator, then the denominator.
    pub fn parts(self) -> (i64, i64) {
        todo!()
    }

    /// One divided by this, unless this is zero.
    pub fn reciprocal(self) -> Option<Self> {
        todo!()
    }
}

impl Add for Fraction {
    type Output = Self;

    fn add(self, _other: Self) -> Self {
        todo!()
    }
}

impl Mul for Fraction {
    type Output = Self;

    fn mul(self, _other: Self) -> Self {
        todo!()
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, _other: &Self) -> Option<Ordering> {
        todo!()
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, _formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        todo!()
    }
}
