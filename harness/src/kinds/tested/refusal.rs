//! What a file of tests may not hold.

use crate::language::rust::quality::TooDeep;

pub const OUTSIDE: &str = "name it in solution/Cargo.toml; or if it is the students' library, name \
                           it with the `crate` setting";

/// Something that botmark cannot run.
#[derive(Clone)]
pub struct Refusal {
    pub line: usize,
    pub cause: String,
    pub fix: &'static str,
}

impl From<syn::Error> for Refusal {
    fn from(error: syn::Error) -> Self {
        let (line, cause) = (error.span().start().line, format!("is not valid Rust: {error}"));
        Self { line, cause, fix: "mend it until `cargo test` compiles it" }
    }
}

impl From<TooDeep> for Refusal {
    fn from(deep: TooDeep) -> Self {
        Self { line: deep.line, cause: deep.message, fix: "simplify it" }
    }
}
