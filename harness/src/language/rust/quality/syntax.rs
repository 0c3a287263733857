//! The safe ways to lex and parse students' code.

use super::depth::{self, TooDeep};
use super::tokens::Lexed;

/// Room for the deepest tree that `depth` accepts. Only the pages that are touched use memory.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a thread with a large stack. Ending the thread also frees proc-macro2's copy of
/// all that was lexed.
///
/// # Panics
/// If the system has no thread to give, which is our fault and must not become a mark.
pub(super) fn on_parser_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .name("parser".into())
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work)
            .expect("the system refused a thread for the Rust parser")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Refuses source that would overflow a parser. Text that does not lex is left to rustc.
pub fn check_depth(path: &str, text: &str) -> Result<(), TooDeep> {
    on_parser_thread(|| Lexed::new(text).map_or(Ok(()), |lexed| depth::check(path, &lexed)))
}

/// Parses `text` and lends the tree to `inspect`. Spans mean nothing outside `inspect`, so read
/// line numbers there. The error's `file` is empty.
pub fn with_syntax<T: Send>(
    text: &str,
    inspect: impl FnOnce(Result<&syn::File, syn::Error>) -> T + Send,
) -> Result<T, TooDeep> {
    on_parser_thread(|| {
        let parsed = match Lexed::new(text) {
            Ok(lexed) => depth::check("", &lexed).map(|()| syn::parse2(lexed.stream))?,
            Err(error) => Err(error.into()),
        };
        Ok(inspect(parsed.as_ref().map_err(Clone::clone)))
    })
}

/// Whether two texts differ only in comments, doc comments and white space.
pub fn same_tokens(left: &str, right: &str) -> bool {
    on_parser_thread(|| match (Lexed::new(left), Lexed::new(right)) {
        (Ok(left), Ok(right)) => spelling(&left) == spelling(&right),
        _ => left.split_whitespace().eq(right.split_whitespace()),
    })
}

/// The text of each token.
pub(super) fn spelling<'a>(lexed: &Lexed<'a>) -> Vec<&'a str> {
    lexed.tokens.iter().map(|token| token.text).collect()
}
