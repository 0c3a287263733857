//! Any text is read as Gradescope's metadata or refused, and no alias multiplies its submitters.
#![no_main]

use botmark::intake::lms::gradescope::records;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(records) = records(text) {
        assert!(
            records.values().map(|record| record.submitters.len()).sum::<usize>() <= text.len()
        );
    }
});
