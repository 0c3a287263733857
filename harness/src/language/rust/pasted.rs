//! Whether a file has anything in it but code that was handed out.

use std::collections::BTreeSet;

use crate::language::lexer::{NAME, lex};

/// Whether every item of `text` is an example's or the starter's, and some are an example's alone.
pub fn is_pasted(text: &str, examples: &[String], starter: &str) -> bool {
    let (written, starter) = (items(text), items(starter));
    let mut added = written.difference(&starter).peekable();
    added.peek().is_some() && {
        let given = BTreeSet::from_iter(examples.iter().flat_map(|example| items(example)));
        added.all(|item| given.contains(item))
    }
}

/// The lexemes of each item but the imports. Left out is what rustfmt may add or take away, and
/// the name of a type that implements a trait, which must be changed to suit the exercise.
fn items(text: &str) -> BTreeSet<Vec<&str>> {
    let words = Vec::from_iter(lex(text).into_iter().map(|lexeme| lexeme.text));
    let implementers = words.windows(4).filter(|it| it[0] == "impl" && it[2] == "for");
    let implementers = BTreeSet::from_iter(implementers.map(|it| it[3]));
    let (mut items, mut item, mut depth) = (BTreeSet::new(), Vec::new(), 0_usize);
    for word in words {
        match word {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if !["{", "}", ",", ";"].contains(&word) {
            item.push(if implementers.contains(word) { NAME } else { word });
        }
        if depth == 0 && ["}", ";"].contains(&word) {
            items.insert(std::mem::take(&mut item));
        }
    }
    items.insert(item);
    items.retain(|item| item.first().is_some_and(|first| *first != "use"));
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_change_to_the_code_makes_it_the_students() {
        let starter = "struct Quick; impl Bot for Quick { fn go() { 0 } }";
        let example = "use a::*; const N: u8 = 1; struct G; impl Bot for G { fn go() { f(|x| N) } } assert!(G);";
        let is_pasted = |text: &str| is_pasted(text, &[example.to_owned()], starter);
        let pasted = "use a::{b, c};\n// Mine.\nstruct Quick;\n\
            impl Bot for Quick { fn go() { f(|x| { N },) } }\nconst N: u8 = 1;";
        assert!(is_pasted(pasted) && is_pasted(&format!("{starter} const N: u8 = 1;")));
        for own in
            [&pasted.replace('1', "2"), &format!("{pasted} fn mine() {{}}"), "struct Quick;", ""]
        {
            assert!(!is_pasted(own), "{own}");
        }
    }
}
