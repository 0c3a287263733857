//! The start of a text that may be too long to show.

/// At most `characters` of `text`, and then `ending` if there was more.
pub fn excerpt(text: &str, characters: usize, ending: &str) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}{ending}", &text[..end]),
        None => text.to_owned(),
    }
}
