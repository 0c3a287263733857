//! The safe ways to lex and parse students' code.

use super::depth::{self, TooDeep};
use super::tokens::Lexed;
use super::volume;

/// Lexing does not recurse.
pub(super) const STACK_FOR_LEXING: usize = 1 << 20;

/// Runs `work` on a thread with that much stack. Ending the thread also frees proc-macro2's copy of
/// all that was lexed.
///
/// # Panics
/// If the system has no thread to give, which is our fault and must not become a mark.
pub(super) fn on_parser_thread<T: Send>(stack: usize, work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("parser".into()).stack_size(stack);
        let thread = thread.spawn_scoped(scope, work).unwrap_or_else(|error| {
            let cause = anyhow::anyhow!("the system refused a thread for the Rust parser: {error}");
            std::panic::panic_any(cause)
        });
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Refuses source that would overflow a parser. Text that does not lex is left to rustc.
pub fn check_depth(path: &str, text: &str) -> Result<(), TooDeep> {
    volume::check([(path, text)])?;
    on_parser_thread(STACK_FOR_LEXING, || {
        Lexed::new(text).map_or(Ok(()), |lexed| depth::check(path, &lexed))
    })
}

/// Parses `text` and gives the tree to `inspect`. Spans mean nothing outside `inspect`, so read
/// line numbers there. The error's `file` is empty.
pub fn with_syntax<T: Send>(
    text: &str,
    inspect: impl FnOnce(syn::Result<syn::File>) -> T + Send,
) -> Result<T, TooDeep> {
    volume::check([("", text)])?;
    // Blanked, not dropped, since callers cut their own text at the spans' bytes.
    let code = super::tokens::without_preamble(text);
    let text = &(" ".repeat(text.len() - code.len()) + code);
    let measure = || Lexed::new(text).map_or(STACK_FOR_LEXING, |lexed| depth::stack_for(&lexed));
    on_parser_thread(on_parser_thread(STACK_FOR_LEXING, measure), || {
        let parsed = match Lexed::new(text) {
            Ok(lexed) => depth::check("", &lexed).map(|()| syn::parse2(lexed.stream))?,
            Err(error) => Err(error.into()),
        };
        Ok(inspect(parsed))
    })
}

/// Whether two texts differ only in comments, doc comments and white space.
pub fn same_tokens(left: &str, right: &str) -> bool {
    if [left, right].iter().any(|text| volume::check([("", *text)]).is_err()) {
        return left == right;
    }
    on_parser_thread(STACK_FOR_LEXING, || match (Lexed::new(left), Lexed::new(right)) {
        (Ok(left), Ok(right)) => spelling(&left) == spelling(&right),
        _ => left.split_whitespace().eq(right.split_whitespace()),
    })
}

/// The text of each token.
pub(super) fn spelling<'a>(lexed: &Lexed<'a>) -> Vec<&'a str> {
    lexed.tokens.iter().map(|token| token.text).collect()
}
