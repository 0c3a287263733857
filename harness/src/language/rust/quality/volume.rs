//! Bounds how much source is read, without lexing it: a parser needs hundreds of bytes a token.

use super::depth::TooDeep;

const MOST_PIECES: usize = 250_000;
/// A long word counts several times, since the metrics split names and comments into their parts.
const PIECE_BYTES: usize = 8;

/// Refuses files that together have too many words and symbols. Comments and strings count too, so
/// that nothing depends on telling them from code as the lexer would.
pub fn check<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<(), TooDeep> {
    let mut pieces = 0;
    for (path, text) in files {
        let (mut line, mut word) = (1, 0);
        for byte in text.bytes() {
            word = if byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii() {
                word + 1
            } else {
                0
            };
            line += usize::from(byte == b'\n');
            pieces +=
                usize::from(word % PIECE_BYTES == 1 || word == 0 && !byte.is_ascii_whitespace());
            if pieces > MOST_PIECES {
                let message = format!(
                    "the source has more than {MOST_PIECES} words and symbols; move large tables \
                     into a data file, and read it with `include_str!`"
                );
                return Err(TooDeep { file: path.into(), line, message });
            }
        }
    }
    Ok(())
}
