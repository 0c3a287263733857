//! A tidy bot, and what becomes of its marks when it is spoilt, padded or made hostile.

mod calibration;
mod fairness;
mod padding;
mod safety;

use super::*;
use crate::base::defaults::{Defaults, read_over};
use crate::base::input::TomlFile;
use crate::language::quality::LISTED;

const TIDY: &str = include_str!("tidy_bot.txt");

fn files(entries: &[(&str, &str)]) -> BTreeMap<String, String> {
    entries.iter().map(|&(path, text)| (path.into(), text.into())).collect()
}

fn mark_all(entries: &[(&str, &str)]) -> Quality {
    measure(&files(entries), &BTreeMap::new(), &Thresholds::default())
}

fn mark(text: &str) -> Quality {
    mark_all(&[("bot.rs", text)])
}

fn score(quality: &Quality, name: &str) -> f64 {
    quality.metrics.iter().find(|metric| metric.name == name).unwrap().score
}

/// Asserts that `metric` has the `expected` score and that every other one is full.
#[track_caller]
fn assert_only(text: &str, metric: &str, expected: f64) {
    let quality = mark(text);
    for name in METRICS {
        let expected = if name == metric { expected } else { 100.0 };
        assert!((score(&quality, name) - expected).abs() < 1e-9, "{name}: {quality:?}");
    }
}

/// The tidy bot with more items after it.
fn with(items: &str) -> String {
    format!("{TIDY}\n{items}\n")
}

/// The tidy bot with a documented function that holds these lines.
fn with_body(lines: &str) -> String {
    let body: String = lines.lines().map(|line| format!("    {line}\n")).collect();
    with(&format!("/// Weighs the remaining options.\nfn extra() {{\n{body}}}"))
}

fn nested_ifs(depth: usize) -> String {
    let open = (0..depth).map(|level| format!("{}if ready() {{\n", "    ".repeat(level)));
    let close = (0..depth).rev().map(|level| format!("{}}}\n", "    ".repeat(level)));
    open.chain(close).collect()
}

fn map_lines(text: &str, change: impl FnMut(&str) -> String) -> String {
    text.lines().map(change).collect::<Vec<_>>().join("\n")
}

/// The tidy bot with each doc comment's text replaced.
fn with_docs(mut comment: impl FnMut() -> String) -> String {
    map_lines(TIDY, |line| match line.find("///").or(line.find("//!")) {
        Some(start) => format!("{} {}", &line[..start + 3], comment()),
        None => line.into(),
    })
}

#[test]
fn thresholds_have_defaults_and_refuse_nonsense() {
    let read = |text: &str| {
        let (file, defaults) =
            (TomlFile::new("a.toml", text), Defaults::of_format(1).section("quality"));
        read_over::<Thresholds>(&defaults, &file, file.table()?, &[])
    };
    assert_eq!(read("").unwrap(), Thresholds::default());
    for bad in ["max_nesting = 0", "max_parameters = -1", "max_statements = 2.5", "nesting = 3"] {
        assert!(read(bad).is_err(), "{bad}");
    }
    let strict = read("max_statements = 17\nmax_parameters = 1").unwrap();
    assert!(describe(&strict).contains("at most 17 statements"));
    assert_eq!(read(&toml::to_string(&strict).unwrap()).unwrap(), strict);
    let quality = measure(&files(&[("bot.rs", TIDY)]), &BTreeMap::new(), &strict);
    assert_eq!(score(&quality, "parameters"), 70.0);
}

#[test]
fn a_long_list_of_findings_is_cut_and_says_so() {
    let quality =
        mark(&with_body(&String::from_iter((0..25).map(|n| format!("let foo{n} = 1;\n")))));
    assert_eq!(quality.findings.len(), LISTED + 1);
    assert_eq!(quality.findings[0].line, TIDY.lines().count() + 4);
    assert_eq!(quality.findings[0].message, "`foo0` does not say what it is (-5)");
    let last = &quality.findings[LISTED].message;
    assert_eq!(last, "5 more findings, from here on, are not listed (-25)");
    assert_eq!(quality.score, 500.0 / 6.0);
}

#[test]
fn tokens_are_compared_without_comments_or_spacing() {
    assert!(same_tokens("//! A\nfn a(){b(-1)}", "/** B */ fn a() { // c\n b(- 1) /* /* d */ */ }"));
    assert!(!same_tokens("a(\"x y\")", "a(\"x  y\")"));
    assert!(!same_tokens("a b", "ab"));
    assert!(!same_tokens("a(", "b("));
}
