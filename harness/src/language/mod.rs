//! The languages that students write in: how each is built and read. None knows of an exercise.

mod by_ending;
pub mod c;
mod confine;
pub mod fsp;
pub mod lexer;
mod opcodes;
pub mod prose;
pub mod quality;
pub mod rust;

use std::collections::BTreeSet;

pub use by_ending::ByEnding;

use crate::base::Sources;
use crate::base::digest::Digest;
use crate::results::Quality;
use lexer::Lexeme;
use quality::Thresholds;

/// What can be said of source text without running it.
pub trait Language: Sync {
    /// The automatic quality of the `files` that were compiled, less what is the starter's.
    fn quality(&self, files: &Sources, starter: &Sources, thresholds: &Thresholds) -> Quality;

    /// Whether two texts differ only in comments and spacing.
    fn same_tokens(&self, text: &str, other: &str) -> bool;

    /// Whether `text` is one of the `examples`, or pieced together from them and its `starter`.
    fn is_pasted(&self, text: &str, examples: &[String], _starter: &str) -> bool {
        examples.iter().any(|example| self.same_tokens(text, example))
    }

    /// Each file's lexemes, less all that a copier can change for free. It need not compile.
    fn outline<'a>(&self, files: &'a Sources) -> Vec<Vec<Lexeme<'a>>>;

    /// How many lexemes of an outline must match in a row to mean anything. Junk between statements
    /// leaves most runs this short whole.
    fn telling_run(&self) -> usize {
        5
    }

    /// The paths that `root` may lead to, itself included, judged by the text alone.
    fn reached_from(&self, root: &str, _sources: &Sources) -> BTreeSet<String> {
        BTreeSet::from([root.to_owned()])
    }

    /// A hash that is equal for programs which differ only in comments and layout.
    fn essence(&self, _code: &[u8], files: &Sources) -> String {
        hash_of_lexemes(files)
    }
}

fn hash_of_lexemes(files: &Sources) -> String {
    let lexemes = files.values().flat_map(|text| lexer::lex(text));
    Digest::new("lexemes").and_all(lexemes.map(|lexeme| lexeme.text)).hex()
}
