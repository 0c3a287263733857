//! TOML into types, with every error tied to a line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::{InputError, nearest, read_text};

const SIZE_LIMIT: u64 = 1 << 20;

/// A TOML file's text. Spans from [`toml::Spanned`] fields point into it.
#[derive(Debug, Clone)]
pub struct TomlFile {
    path: PathBuf,
    text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Ok(Self::new(path, read_text(path, SIZE_LIMIT)?))
    }

    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// An error on the line where `span` starts.
    pub fn error(
        &self,
        span: Range<usize>,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> InputError {
        let before = self.text.bytes().take(span.start);
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        InputError::new(&self.path, Some(line), cause, fix)
    }

    /// The whole file as a `T`, which should deny unknown fields.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        self.convert(self.table()?, &[])
    }

    /// The file's syntax tree, for callers that read its parts as different types.
    pub fn table(&self) -> Result<Spanned<DeTable<'_>>, InputError> {
        DeTable::parse(&self.text).map_err(|error| {
            let fix = "correct the TOML: text goes in straight \"quotes\", lists in [brackets], \
                       decimals take a point, and a key appears once";
            self.error(error.span().unwrap_or(0..0), error.message(), fix)
        })
    }

    /// One table of this file as a `T`. A key in the wrong letter case is taken as meant.
    /// `taken` are keys that the caller has removed from it, to suggest for a misspelt one.
    pub fn convert<T: DeserializeOwned>(
        &self,
        table: Spanned<DeTable<'_>>,
        taken: &[&str],
    ) -> Result<T, InputError> {
        let whole = table.span();
        let mut value = Spanned::new(whole.clone(), DeValue::Table(table.into_inner()));
        loop {
            let error = match T::deserialize(ValueDeserializer::from(value.clone())) {
                Ok(converted) => return Ok(converted),
                Err(error) => error,
            };
            let span = error.span().unwrap_or(whole.clone());
            let Some(unknown) = Unknown::from_message(error.message()) else {
                let fix = match error.message().starts_with("missing field") {
                    true => "add that key",
                    false => "give a value of the kind expected",
                };
                return Err(self.error(
                    span,
                    error.message().replace("missing field", "missing key"),
                    fix,
                ));
            };
            let meant = unknown.known.iter().find(|key| key.eq_ignore_ascii_case(unknown.typed));
            if !meant.is_some_and(|meant| respell(value.get_mut(), &span, meant)) {
                return Err(self.error(span, unknown.cause(), unknown.fix(taken)));
            }
        }
    }
}

/// A key or choice that serde did not know, read back from its message.
struct Unknown<'a> {
    what: &'static str,
    typed: &'a str,
    known: Vec<&'a str>,
}

impl<'a> Unknown<'a> {
    fn from_message(message: &'a str) -> Option<Self> {
        let (what, rest) = match message.strip_prefix("unknown field `") {
            Some(rest) => ("key", rest),
            None => ("value", message.strip_prefix("unknown variant `")?),
        };
        let (typed, expected) =
            rest.rsplit_once("`, expected").or(rest.rsplit_once("`, there are"))?;
        let known = expected.split('`').skip(1).step_by(2).collect();
        Some(Self { what, typed, known })
    }

    fn cause(&self) -> String {
        format!("unknown {} `{}`", self.what, self.typed)
    }

    fn fix(&self, taken: &[&str]) -> String {
        match nearest(self.typed, self.known.iter().chain(taken).copied()) {
            Some(word) => format!("did you mean `{word}`?"),
            None if self.known.is_empty() => "remove it".to_owned(),
            None => format!("use one of: {}", self.known.join(", ")),
        }
    }
}

/// Rewrites the key or string at `span`. Refuses when that would merge two keys.
fn respell(value: &mut DeValue<'_>, span: &Range<usize>, meant: &str) -> bool {
    let within = |item: &mut Spanned<DeValue<'_>>| {
        if item.span() == *span && item.get_ref().as_str().is_some_and(|text| text != meant) {
            *item.get_mut() = DeValue::String(meant.to_owned().into());
            return true;
        }
        respell(item.get_mut(), span, meant)
    };
    match value {
        DeValue::Array(items) => items.iter_mut().any(within),
        DeValue::Table(table) => {
            let Some(key) = table.keys().find(|key| key.span() == *span).cloned() else {
                return table.iter_mut().map(|(_, item)| item).any(within);
            };
            if table.contains_key(meant) {
                return false;
            }
            let moved = table.remove(&key);
            let key = Spanned::new(span.clone(), meant.to_owned().into());
            moved.is_some_and(|item| table.insert(key, item).is_none())
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Limits {
        moves: u32,
        late: Late,
    }

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(rename_all = "lowercase")]
    enum Late {
        Reject,
        Accept,
    }

    fn parse(text: &str) -> Result<Limits, InputError> {
        TomlFile::new("a.toml", text).parse()
    }

    #[test]
    fn letter_case_of_keys_and_choices_does_not_matter() {
        let limits = Limits { moves: 3, late: Late::Reject };
        assert_eq!(parse("MOVES = 3\nLate = 'Reject'"), Ok(limits));
    }

    #[test]
    fn an_unknown_key_gets_its_line_and_the_nearest_key() {
        let error = parse("late = 'reject'\nmovse = 3").unwrap_err();
        assert_eq!(
            error.to_string(),
            "a.toml:2: unknown key `movse`\n  fix: did you mean `moves`?"
        );
    }

    #[test]
    fn a_key_given_twice_in_two_cases_is_refused() {
        assert_eq!(parse("late = 'reject'\nmoves = 3\nMoves = 4").unwrap_err().line, Some(3));
    }
}
