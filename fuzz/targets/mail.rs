//! Any `Received` headers and any e-mail's text can be read, and what a sender adds below the
//! server's header never moves the time that is certain.
#![no_main]

use botmark::intake::mail::{Declared, Received, declared, received};

const SERVER: &str = "from a.example by mail.example.edu with ESMTP; 24 Oct 2026 19:00:00 +0000";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let lines = Vec::from_iter(text.lines());
    received(&lines);
    match (received(&[&[SERVER], &lines[..]].concat()), received(&[SERVER])) {
        (Received::At(time) | Received::Fetched { at: time, .. }, alone) => {
            assert_eq!(Received::At(time), alone);
        }
        (other, _) => assert_eq!(other, Received::Unreadable),
    }

    let (declaration, body) = text.split_once('\n').unwrap_or((text, ""));
    declared(body, declaration);
    if declaration.is_ascii() {
        assert_eq!(declared(declaration, declaration), Declared::Yes);
    }
});
