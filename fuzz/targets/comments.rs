//! Any cell of comments on lines can be read, and what was read is written so that it reads the same.
#![no_main]

use botmark::line_comments::{format, parse};

libfuzzer_sys::fuzz_target!(|cell: &str| {
    if let Ok(comments) = parse(cell) {
        assert_eq!(parse(&format(&comments)), Ok(comments));
    }
});
