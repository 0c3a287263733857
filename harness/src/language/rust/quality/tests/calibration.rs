//! Well-regarded crates score well. They are this crate's dependencies, so Cargo has their source.

use super::*;

const CRATES: [&str; 20] = [
    "adler2",
    "anstyle",
    "anyhow",
    "base64",
    "csv",
    "either",
    "fastrand",
    "filetime",
    "fnv",
    "heck",
    "itoa",
    "log",
    "rustc-hash",
    "same-file",
    "scopeguard",
    "semver",
    "tempfile",
    "strsim",
    "termcolor",
    "walkdir",
];

fn library(root: &std::path::Path) -> BTreeMap<String, String> {
    let entries = walkdir::WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
    let named = entries.map(|path| (path.strip_prefix(root).unwrap().display().to_string(), path));
    // Files that are declared only for tests are not compiled, and so not marked.
    let compiled = named.filter(|(name, _)| {
        name.ends_with(".rs") && !name.contains("test") && !name.contains("bench")
    });
    compiled.map(|(name, path)| (name, std::fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn well_regarded_crates_score_90_in_the_middle_and_none_under_80() {
    let options = ["--locked", "--filter-platform", "host-tuple"].map(String::from);
    let metadata = cargo_metadata::MetadataCommand::new().other_options(options).exec().unwrap();
    let score = |name: &str| {
        let package = metadata.packages.iter().find(|package| package.name == name).unwrap();
        let root = package.targets.iter().find(|target| target.is_lib()).unwrap().src_path.parent();
        let files = library(root.unwrap().as_std_path());
        let quality = measure(&files, &BTreeMap::new(), &Thresholds::default());
        let metrics = Vec::from_iter(quality.metrics.iter().map(|metric| metric.score.round()));
        println!("{name} {}: {:.1} {metrics:?}", package.version, quality.score);
        quality.score
    };
    let mut scores = CRATES.map(score);
    scores.sort_by(f64::total_cmp);
    assert!(scores[0] >= 80.0 && scores[(CRATES.len() - 1) / 2] >= 90.0, "{scores:?}");
}

#[test]
fn tidy_code_on_one_line_scores_under_40_and_below_code_with_no_comments() {
    let line = |line: &str| match line.split_once("//") {
        Some((_, comment)) => format!("/* {} */ ", &comment[1..]),
        None => format!("{} ", line.trim()),
    };
    let (crushed, silent) =
        (mark(&TIDY.lines().map(line).collect::<String>()), mark(&with_docs(String::new)));
    assert!(crushed.score < 40.0 && crushed.score < silent.score, "{crushed:#?}");
}
