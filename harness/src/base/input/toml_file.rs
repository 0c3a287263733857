//! TOML into types, with every error tied to a line.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_ignored::Path as Ignored;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::names::{Names, is_wrapper};
use super::pasted::{pasted, visible};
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
        let cause = match self.pasted_in(span.clone()) {
            Some(pasted) => format!("{}; {pasted}", cause.into()),
            None => cause.into(),
        };
        self.plain_error(span, cause, fix)
    }

    /// Looks at the first line of `span` alone, and at no comment.
    fn pasted_in(&self, span: Range<usize>) -> Option<String> {
        pasted(self.text.get(span)?.split(['#', '\n']).next()?)
    }

    fn plain_error(
        &self,
        span: Range<usize>,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> InputError {
        let before = self.text.bytes().take(span.start);
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        InputError::new(&self.path, Some(line), cause, fix).quoting(&self.text, span)
    }

    /// The whole file as a `T`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        self.convert(self.table()?, &[])
    }

    /// The file's syntax tree, for callers that read its parts as different types.
    pub fn table(&self) -> Result<Spanned<DeTable<'_>>, InputError> {
        DeTable::parse(&self.text).map_err(|error| {
            let fix = "correct the TOML: text goes in straight \"quotes\", lists in [brackets], \
                       decimals take a point, and a key appears once";
            let span = error.span().unwrap_or(0..0);
            // The parser may stumble before or after the character that is to blame.
            let line = self.text.get(..span.start).and_then(|before| before.rfind('\n'));
            let rest = |start| self.pasted_in(start..self.text.len());
            match rest(span.start).or_else(|| rest(line.map_or(0, |at| at + 1))) {
                Some(pasted) => self.plain_error(
                    span,
                    pasted,
                    "retype it, and any like it, in a plain text editor",
                ),
                None => self.plain_error(span, error.message(), fix),
            }
        })
    }

    /// One table of this file as a `T`. A key or choice in the wrong letter case is taken as meant,
    /// and a key that `T` lacks is an error.
    /// `taken` are keys that the caller has removed from it, to suggest for a misspelt one.
    pub fn convert<T: DeserializeOwned>(
        &self,
        table: Spanned<DeTable<'_>>,
        taken: &[&str],
    ) -> Result<T, InputError> {
        let whole = table.span();
        let mut value = Spanned::new(whole.clone(), DeValue::Table(table.into_inner()));
        self.fold_case::<T>(&mut value, &[])?;
        let mut ignored = Vec::new();
        let input = ValueDeserializer::from(value.clone());
        let converted = serde_ignored::deserialize(input, |path| ignored.push(steps(&path)));
        // A misspelt key comes first, since it is why the right one is missing.
        if let Some(error) =
            ignored.iter().find_map(|path| self.unknown_key::<T>(&value, path, taken))
        {
            return Err(error);
        }
        converted.map_err(|error| {
            let span = error.span().unwrap_or(whole);
            match error.message().strip_prefix("missing field") {
                Some(key) => self.error(span, format!("missing key{key}"), "add that key"),
                None => self.error(span, error.message(), "give a value of the kind expected"),
            }
        })
    }

    /// Spells the keys and choices in `value`, which lies at `path`, as `T` does. Names of the
    /// user's own, such as a maze's nodes, stay.
    fn fold_case<T: DeserializeOwned>(
        &self,
        value: &mut Spanned<DeValue<'_>>,
        path: &[String],
    ) -> Result<(), InputError> {
        let names = Names::at::<T>(path);
        let spelt = |typed: &str, span: Range<usize>| match (
            names.all().iter().find(|name| name.eq_ignore_ascii_case(typed)),
            &names,
        ) {
            (None, Names::Choices(known)) => {
                Err(self.error(span, format!("unknown value `{typed}`"), advice(typed, known, &[])))
            }
            (name, _) => Ok(name.map_or(typed, |name| name).to_owned()),
        };
        let span = value.span();
        match value.get_mut() {
            DeValue::String(text) => *text = spelt(&visible(text), span)?.into(),
            DeValue::Array(items) => {
                items.iter_mut().try_for_each(|item| self.fold_case::<T>(item, path))?;
            }
            DeValue::Table(table) => {
                for (key, mut item) in std::mem::take(table) {
                    let name = spelt(key.get_ref(), key.span())?;
                    if let Some((twin, _)) = table.get_key_value(name.as_str()) {
                        let later =
                            std::cmp::max_by_key(key.span(), twin.span(), |span| span.start);
                        return Err(self.error(
                            later,
                            format!("`{name}` is given twice"),
                            "remove one",
                        ));
                    }
                    self.fold_case::<T>(&mut item, &[path, std::slice::from_ref(&name)].concat())?;
                    table.insert(Spanned::new(key.span(), name.into()), item);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The error for the key at `path` that `T` ignored, unless `T` does so on purpose.
    fn unknown_key<T: DeserializeOwned>(
        &self,
        root: &Spanned<DeValue<'_>>,
        path: &[Step],
        taken: &[&str],
    ) -> Option<InputError> {
        let (Step::Key(typed), above) = path.split_last()? else { return None };
        let (mut parent, mut keys) = (root.get_ref(), Vec::new());
        for step in above {
            parent = match step {
                Step::Item(index) => parent.get(*index)?.get_ref(),
                Step::Key(key) => {
                    keys.push(key.clone());
                    parent.get(key.as_str())?.get_ref()
                }
            };
        }
        let (key, _) = parent.as_table()?.get_key_value(typed.as_str())?;
        let known = Names::at::<T>(&keys).all();
        let fix = advice(typed, known, if above.is_empty() { taken } else { &[] });
        (!known.contains(&typed.as_str()))
            .then(|| self.error(key.span(), format!("unknown key `{typed}`"), fix))
    }
}

enum Step {
    Key(String),
    Item(usize),
}

fn steps(path: &Ignored<'_>) -> Vec<Step> {
    let (parent, step) = match path {
        Ignored::Root => return Vec::new(),
        Ignored::Seq { parent, index } => (parent, Some(Step::Item(*index))),
        Ignored::Map { parent, key } => {
            (parent, (!is_wrapper(key)).then(|| Step::Key(key.clone())))
        }
        Ignored::Some { parent }
        | Ignored::NewtypeStruct { parent }
        | Ignored::NewtypeVariant { parent } => (parent, None),
    };
    steps(parent).into_iter().chain(step).collect()
}

fn advice(typed: &str, known: &[&str], taken: &[&str]) -> String {
    match nearest(typed, known.iter().chain(taken).copied()) {
        Some(word) => format!("did you mean `{word}`?"),
        None if known.is_empty() => "remove it".to_owned(),
        None => format!("use one of: {}", known.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Deserialize, PartialEq)]
    struct Limits {
        moves: u32,
        late: Late,
    }

    #[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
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

    #[derive(Debug, Default, Deserialize)]
    #[serde(default)]
    struct Nested {
        cases: Vec<Spanned<Limits>>,
        weights: BTreeMap<Late, u32>,
        nodes: BTreeMap<String, String>,
    }

    #[test]
    fn nested_keys_are_folded_but_the_users_own_names_are_not() {
        let text = "Weights.ACCEPT = 1\nNODES = { a = 'Reject', A = '' }\n[[Cases]]\nMoves = 2\nlate = 'ACCEPT'";
        let nested: Nested = TomlFile::new("a.toml", text).parse().unwrap();
        assert_eq!(nested.cases[0].get_ref(), &Limits { moves: 2, late: Late::Accept });
        assert_eq!(nested.weights, [(Late::Accept, 1)].into());
        assert_eq!((nested.nodes.len(), nested.nodes["a"].as_str()), (2, "Reject"));
    }

    #[test]
    fn nested_mistakes_get_their_line_and_advice() {
        for (text, message) in [
            (
                "[[cases]]\nmoves = 1\nlate = 'accept'\n[[cases]]\nLtae = 1",
                "5: unknown key `Ltae`\n  fix: did you mean `late`?",
            ),
            (
                "[[cases]]\nlate = 'rejcet'",
                "2: unknown value `rejcet`\n  fix: did you mean `reject`?",
            ),
            ("[weights]\nzzz = 1", "2: unknown value `zzz`\n  fix: use one of: reject, accept"),
            ("\n[[cases]]\nmoves = 1", "2: missing key `late`\n  fix: add that key"),
        ] {
            let error = TomlFile::new("a.toml", text).parse::<Nested>().unwrap_err();
            assert_eq!(error.to_string(), format!("a.toml:{message}"));
        }
    }

    #[test]
    fn a_key_given_twice_in_two_cases_is_refused() {
        assert_eq!(parse("late = 'reject'\nmoves = 3\nMoves = 4").unwrap_err().line, Some(3));
    }
}
