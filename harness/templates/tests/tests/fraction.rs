//! What `Fraction` must do. Take `#[ignore]` off a test when you are ready for `cargo test` to run it.

mod common;

use common::over;
use fraction::Fraction;

#[test]
fn keeps_its_parts() {
    assert_eq!(over(3, 4).parts(), (3, 4));
}

#[test]
fn is_in_lowest_terms() {
    assert_eq!(over(6, 8).parts(), (3, 4));
}

#[test]
fn keeps_its_sign_on_top() {
    assert_eq!(over(1, -2).parts(), (-1, 2));
}

#[test]
#[should_panic(expected = "zero denominator")]
fn refuses_a_zero_denominator() {
    over(1, 0);
}

// weight: 2
mod arithmetic {
    use super::over;

    #[test]
    fn adds() {
        assert_eq!(over(1, 2) + over(1, 3), over(5, 6));
    }

    #[test]
    fn multiplies() {
        assert_eq!(over(2, 3) * over(3, 4), over(1, 2));
    }

    #[test]
    fn inverts() {
        assert_eq!(over(2, 3).reciprocal(), Some(over(3, 2)));
    }

    #[test]
    fn compares() {
        assert!(over(2, 3) < over(3, 4));
    }
}

#[test]
#[ignore]
fn prints_with_a_slash() {
    assert_eq!(over(3, 4).to_string(), "3/4");
}

#[test]
#[ignore]
fn prints_a_whole_number_without_one() {
    assert_eq!(over(8, 4).to_string(), "2");
}

#[test]
#[ignore]
fn parses_a_fraction() -> Result<(), String> {
    assert_eq!(Fraction::parse("6/8")?, over(3, 4));
    Ok(())
}

#[test]
#[ignore]
fn parses_a_whole_number() -> Result<(), String> {
    assert_eq!(Fraction::parse("5")?, over(5, 1));
    Ok(())
}

#[test]
#[ignore]
fn does_not_parse_words() {
    assert!(Fraction::parse("half").is_err());
}
