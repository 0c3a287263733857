//! The comments above a test that say how it is marked.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::refusal::Refusal;
use crate::base::input::parse_number;

static WEIGHT: LazyLock<Regex> =
    LazyLock::new(|| comment(r"(?:hidden[,;]\s*)?weight\s*[:=]\s*(\S*)"));
static STDIN: LazyLock<Regex> = LazyLock::new(|| comment(r"stdin: ?(.*)"));
/// Generous, since a test that was meant to be hidden cannot be taken back.
static HIDDEN: LazyLock<Regex> =
    LazyLock::new(|| comment(r"(?:weight\s*[:=]\s*\S+\s+)?hidden(?: tests?)?[ \t]*(?:$|[:=,;.])"));

fn comment(pattern: &str) -> Regex {
    Regex::new(&format!(r"(?im)^(?:[ \t]*//[/!][ \t]*(?:# )?)?[ \t]*///?[ \t]*{pattern}"))
        .expect("a valid pattern")
}

/// A test's own, or else those of the nearest module around it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Marks {
    pub weight: f64,
    pub is_hidden: bool,
    pub stdin: String,
}

impl Default for Marks {
    fn default() -> Self {
        Self { weight: 1.0, is_hidden: false, stdin: String::new() }
    }
}

impl Marks {
    /// These, but for what the comments `above` an item say.
    pub fn under(&self, above: &str, item: &str, line: usize) -> Result<Self, Refusal> {
        let is_hidden = self.is_hidden || hides(above);
        let weight = |found: regex::Captures| {
            let written = if is_hidden { found[1].trim_end_matches([',', ';']) } else { &found[1] };
            parse_number(written).filter(|it| (0.0..=1000.0).contains(it)).ok_or_else(|| Refusal {
                line,
                cause: format!("the weight of {item} is `{}`", &found[1]),
                fix: "write a number from 0 to 1000, like `// weight: 3`",
            })
        };
        let stdin: String = STDIN.captures_iter(above).map(|it| format!("{}\n", &it[1])).collect();
        Ok(Self {
            weight: WEIGHT.captures(above).map_or(Ok(self.weight), weight)?,
            is_hidden,
            stdin: if stdin.is_empty() { self.stdin.clone() } else { stdin },
        })
    }
}

/// Whether `text` has a `// hidden`.
pub fn hides(text: &str) -> bool {
    HIDDEN.is_match(text)
}

/// Where those comments are, `within` a part of `text`.
pub fn lines(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    let mut end = within.start;
    let marked = |line: &str| {
        end += line.len();
        let is_mark = [&WEIGHT, &STDIN, &HIDDEN].iter().any(|mark| mark.is_match(line));
        is_mark.then(|| end - line.len()..end)
    };
    text.get(within).unwrap_or_default().split_inclusive('\n').filter_map(marked).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_is_taken_as_people_write_it_but_not_from_prose() {
        for above in ["// hidden", "/// Hidden test.", "//hidden: true", "/// # // hidden"] {
            assert!(hides(above), "{above}");
        }
        for above in ["// hidden, weight: 3", "// weight: 3, hidden", "// hidden\n// weight = 3"] {
            let marks = Marks::default().under(above, "", 1).ok().unwrap();
            assert!(marks.is_hidden && marks.weight == 3.0, "{above}");
        }
        assert!(!hides("// hidden files are skipped\n// not hidden"));
    }
}
