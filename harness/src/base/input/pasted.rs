//! The characters that a word processor puts in place of those that were typed.

/// Takes up no room, and means nothing in a Latin script.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// `text` without invisible marks, if they are all that keeps it from being ASCII.
pub(super) fn visible(text: &str) -> String {
    let visible = text.replace(is_invisible, "");
    if visible.is_ascii() { visible } else { text.to_owned() }
}

/// What the first such character in `text` is, and what to type instead.
pub fn pasted(text: &str) -> Option<String> {
    text.chars().find_map(|c| {
        let (name, instead) = match c {
            '“' | '”' | '„' | '«' | '»' | '″' => ("curly quote", "\""),
            '‘' | '’' | '‚' | '′' => ("curly quote", "'"),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => ("dash", "-"),
            '→' | '\u{f0e0}' => ("drawn arrow", "->"),
            '\u{2028}' | '\u{2029}' | '\u{b}' => ("soft line break", "a new line"),
            '\u{a0}' | '\u{202f}' => ("no-break space", "a plain space"),
            _ if !c.is_ascii() && c.is_whitespace() => ("wide or thin space", "a plain space"),
            _ if is_invisible(c) => ("zero-width mark", "nothing"),
            _ => return None,
        };
        let code = u32::from(c);
        Some(format!("a word processor's {name} (U+{code:04X}) stands where {instead} belongs"))
    })
}
