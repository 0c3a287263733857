//! Helpers for every file of tests.

use fraction::Fraction;

pub fn over(numerator: i64, denominator: i64) -> Fraction {
    Fraction::new(numerator, denominator)
}
