//! Student ids: always text, found inside names, and compared for near misses.

use regex::Regex;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::base::input::pasted;

const LONGEST_ID: usize = 64;

/// The shape of the course's ids. With no pattern, a hand-in's whole name is its id.
#[derive(Debug, Clone, Default)]
pub struct IdPattern(Option<Shape>);

#[derive(Debug, Clone)]
struct Shape {
    exact: Regex,
    any_case: Regex,
}

impl<'de> Deserialize<'de> for IdPattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let pattern = String::deserialize(from)?;
        // `[0–9]` would compile, and fit almost nobody.
        if pasted(&pattern).is_some() {
            return Err(D::Error::custom(format!("no id would fit `{pattern}`")));
        }
        let compile = |flags: &str| {
            Regex::new(&format!("^(?{flags}:{pattern})$")).map_err(|_| {
                let cause =
                    format!("`{pattern}` is not a regular expression, such as 'u[0-9]{{7}}'");
                D::Error::custom(cause)
            })
        };
        Ok(Self(Some(Shape { exact: compile("")?, any_case: compile("i")? })))
    }
}

impl IdPattern {
    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// If all of `text` is an id, that id in the letter case that the pattern wants.
    pub fn accept(&self, text: &str) -> Option<String> {
        let text = Some(text).filter(|text| is_safe(text))?;
        let Some(shape) = &self.0 else { return Some(text.to_owned()) };
        shape.any_case.is_match(text).then(|| {
            let spellings = [text.to_owned(), text.to_lowercase(), text.to_uppercase()];
            spellings.into_iter().find(|id| shape.exact.is_match(id)).unwrap_or(text.to_owned())
        })
    }
}

/// Every stretch of whole words in `text` that `accept` takes for an id, longest first at each word.
pub fn find_all(text: &str, accept: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let words: Vec<(usize, usize)> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word.len()))
        .map(|(start, length)| (start, start + length))
        .collect();
    let (mut ids, mut taken) = (Vec::new(), 0);
    for (index, &(start, _)) in words.iter().enumerate() {
        let ends = words[index..].iter().take(4).rev().map(|word| word.1);
        let mut stretches = ends.filter(|_| start >= taken);
        if let Some((id, end)) = stretches.find_map(|end| Some((accept(&text[start..end])?, end))) {
            taken = end;
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
    }
    ids
}

/// A loose pattern also fits ordinary words, which have no digits.
pub fn is_word(id: &str) -> bool {
    !id.contains(|c: char| c.is_ascii_digit())
}

/// Ids become file names in reports and drop folders.
pub fn is_safe(id: &str) -> bool {
    id.len() <= LONGEST_ID
        && id.starts_with(char::is_alphanumeric)
        && !id.ends_with('.')
        && id.chars().all(|c| c.is_alphanumeric() || "._-@+".contains(c))
}

/// Whether they differ only by a prefix or leading zeros.
pub fn same_number(a: &str, b: &str) -> bool {
    let number = |id| str::trim_start_matches(id, |c: char| c.is_alphabetic() || c == '0');
    !number(a).is_empty() && number(a).eq_ignore_ascii_case(number(b))
}

/// [`same_number`], or one slip of the finger apart.
pub fn nearly_equal(a: &str, b: &str) -> bool {
    let slips = || strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase());
    same_number(a, b) || (a.len().min(b.len()) >= 4 && slips() <= 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intake::Policy;

    #[test]
    fn ids_are_whole_words_in_any_case() {
        let policy: Policy = toml::from_str("student_id = '^u[0-9]{7}$'").unwrap();
        let ids = |text| find_all(text, |word| policy.student_id.accept(word));
        assert_eq!(ids("lab_U1234567-1 u1234567"), ["u1234567"]);
        assert_eq!(ids("u1234567+u7654321").len(), 2);
        assert!(ids("u12345678 menu1234567").is_empty());
    }

    #[test]
    fn lost_zeros_and_swapped_digits_are_near() {
        assert!(nearly_equal("00000003", "3") && nearly_equal("u1234567", "u1234576"));
        assert!(!nearly_equal("3", "4") && !nearly_equal("u1234567", "u1234000"));
    }
}
