//! Any text is a package's settings or an error, and the default validator accepts its own answer.
#![no_main]

use botmark::kinds::problem::compare::{Tolerance, compare};
use botmark::kinds::problem::package::read_settings;

libfuzzer_sys::fuzz_target!(|text: &str| {
    read_settings(text).ok();
    let (answer, output) = text.as_bytes().split_at(text.len() / 2);
    let strict = Tolerance { minds_case: true, minds_spaces: true, ..Tolerance::default() };
    assert!(compare(answer, output, &strict).is_ok_and(|it| it.is_none() == (answer == output)));
    let lenient = Tolerance { relative: Some(0.1), ..Tolerance::default() };
    assert!(compare(answer, answer, &lenient).is_ok_and(|it| it.is_none()));
    let mismatch = compare(answer, output, &lenient).ok().flatten();
    assert!(mismatch.is_none_or(|it| it.in_output as usize <= output.len()));
});
