//! Students never get this folder, and see only whether each of its tests passed.

mod common;

use common::over;
use fraction::Fraction;

#[test]
fn zero_has_one_form() {
    assert_eq!(over(0, -7).parts(), (0, 1));
}

#[test]
fn two_minus_signs_cancel() {
    assert_eq!(over(-2, -6).parts(), (1, 3));
}

#[test]
fn zero_has_no_reciprocal() {
    assert_eq!(over(0, 3).reciprocal(), None);
}

#[test]
fn negative_fractions_are_in_order() {
    assert!(over(1, -2) < over(-1, 3));
}

// weight: 3
#[test]
fn a_long_sum_stays_reduced() {
    let sum = (1..=50).fold(over(0, 1), |sum, term| sum + over(1, term * (term + 1)));
    assert_eq!(sum, over(50, 51));
}

#[test]
fn spaces_are_allowed_around_numbers() {
    assert_eq!(Fraction::parse(" -3 / 9 "), Ok(over(-1, 3)));
}

#[test]
fn parsing_a_zero_denominator_is_an_error() {
    assert!(Fraction::parse("1/0").is_err());
}
