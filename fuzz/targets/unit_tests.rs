//! Any text can have its tests found, taken out or guarded, and no line moves.
#![no_main]

use botmark::base::Sources;
use botmark::kinds::tested::source::text;
use botmark::kinds::tested::starter;

libfuzzer_sys::fuzz_target!(|source: &str| {
    let sure = text::with_sure_macros(source, &text::own_names(source));
    for edited in [sure, text::without_test_modules(source), text::blind_to_tests(source, false)] {
        assert_eq!(edited.matches('\n').count(), source.matches('\n').count());
    }
    text::as_written(source);
    let files = ["src/lib.rs", "src/a.rs"].map(|path| (path.to_owned(), source.to_owned()));
    starter::from_solution(&Sources::from(files), "src/lib.rs");
});
