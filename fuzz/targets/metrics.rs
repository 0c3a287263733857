//! Any text gets metrics from 0 to 100, and findings on lines that it has.
#![no_main]

use std::collections::BTreeMap;

use botmark::language::quality::Thresholds;
use botmark::language::rust::quality;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = BTreeMap::from([("bot.rs".to_owned(), text.to_owned())]);
    let quality = quality::measure(&files, &BTreeMap::new(), &Thresholds::default());
    assert!(quality.metrics.iter().all(|metric| (0.0..=100.0).contains(&metric.score)));
    let lines = 1..=text.split('\n').count();
    assert!(quality.findings.iter().all(|finding| lines.contains(&finding.line)));
});
