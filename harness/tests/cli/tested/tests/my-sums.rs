//! Tests of every shape, valid in every edition. Naïve offsets would trip on this “line”.
#![deny(unused_must_use)]

#[macro_use]
extern crate my_sums;

mod common;

use my_sums::*;
use std::num::ParseIntError;
use std::process::ExitCode;

macro_rules! sums_to {
    ($left:expr, $right:expr => $sum:expr) => {
        assert_eq!(add($left, $right), $sum)
    };
}

#[test] fn passes() { sums_to!(1, 2 => common::three()); } #[test] fn fails() { sums_to!(2, 2 => 5); }

#[test]
#[ignore]
fn ignored_passes() {
    assert_eq!(twice!(2), 4);
}

#[ignore = "slow"]
#[test]
fn ignored_fails() {
    fails();
}

#[test]
#[cfg_attr(not(feature = "absent"), ignore)]
fn ignored_by_a_condition() {}

#[test]
fn overflows() {
    add(200, 100);
}

#[test]
fn trips_a_debug_assertion() {
    halve(3);
}

#[test]
fn the_library_is_not_built_for_test() {
    assert!(cfg!(test) && !is_under_test());
}

#[test]
fn may_be_unsafe() {
    assert_eq!(unsafe { *[7].as_ptr() }, 7);
}

#[test]
#[cfg(feature = "extra")]
fn has_its_feature() {
    assert!(is_extra());
}

#[test]
#[cfg(any(feature = "absent", not(test)))]
fn lacks_its_feature() {
    no_such_function();
}

#[cfg(test)]
mod panics {
    use super::*;

    #[test]
    #[should_panic]
    fn as_it_should() {
        halve(1);
    }

    #[test]
    #[should_panic]
    fn not_at_all() {}

    #[test]
    #[should_panic(expected = "odd")]
    fn with_the_message() {
        halve(1);
    }

    #[test]
    #[should_panic(expected = "even")]
    fn with_another_message() {
        halve(1);
    }

    #[test]
    #[should_panic = "even"]
    fn with_another_in_the_short_form() {
        halve(1);
    }

    #[test]
    #[should_panic]
    fn with_no_text() {
        ::std::panic::panic_any(7);
    }

    mod r#type {
        #[test]
        fn r#match() {}
    }
}

#[test]
fn returns_ok() -> Result<(), ParseIntError> {
    "1".parse::<u8>().map(drop)
}

#[test]
fn returns_err() -> Result<(), ParseIntError> {
    "x".parse::<u8>().map(drop)
}

#[test]
fn returns_failure() -> ExitCode {
    ExitCode::FAILURE
}
