//! Any text has an outline whose lines are its own, and any bytes can be taken for a module.
#![no_main]

use botmark::base::Sources;
use botmark::language::lexer::lex;
use botmark::language::rust::Rust;
use botmark::language::{Language, fsp::Fsp};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes).into_owned();
    let lines = 1..=text.split('\n').count() as u32;
    assert!(lex(&text).iter().all(|lexeme| !lexeme.text.is_empty()));
    let files = Sources::from([("a.rs".to_owned(), text)]);
    for language in [&Rust as &dyn Language, &Fsp] {
        let outline = &language.outline(&files)[0];
        assert!(outline.is_sorted_by_key(|lexeme| lexeme.line));
        assert!(outline.iter().all(|lexeme| lines.contains(&lexeme.line)));
        assert!(language.reached_from("a.rs", &files).contains("a.rs"));
        language.essence(bytes, &files);
    }
});
