//! Any text, as C or C++, has an outline, and metrics from 0 to 100.
#![no_main]

use std::collections::BTreeMap;

use botmark::language::Language;
use botmark::language::c::C;
use botmark::language::quality::Thresholds;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let root = if text.len().is_multiple_of(2) { "a.c" } else { "a.cpp" };
    let files = BTreeMap::from([(root.to_owned(), text.to_owned())]);
    let quality = C.quality(&files, &BTreeMap::new(), &Thresholds::default());
    assert!(quality.metrics.iter().all(|metric| (0.0..=100.0).contains(&metric.score)));
    assert_eq!((C.outline(&files).len(), C.reached_from(root, &files).len()), (1, 1));
});
