//! What `check` says of a tested exercise.

use std::collections::BTreeSet;

use super::{Tested, cases, outcome};
use crate::exercise::CheckNote;
use crate::results::Performance;

pub fn notes(tested: &Tested, reference: Option<&Performance>) -> Vec<CheckNote> {
    let mut failures = Vec::from_iter(tested.leak());
    let failed = reference.map(cases::failures).unwrap_or_default();
    let (unsupported, failed): (Vec<_>, Vec<_>) =
        failed.into_iter().partition(|(_, outcome)| outcome::lacks_platform(outcome));
    if !unsupported.is_empty() {
        let has_wasi = tested.blueprint.has_wasi;
        failures.push(format!(
            "the sandbox has no {}, which these tests need: {}\nfix: {}take them out, or have them \
             `#[cfg(not(target_family = \"wasm\"))]`",
            outcome::lacking(has_wasi),
            Vec::from_iter(unsupported.into_iter().map(|(name, _)| name)).join(", "),
            if has_wasi { "" } else { "`wasi = true` gives files and a clock; for threads, " },
        ));
    }
    let mut said = BTreeSet::new();
    for (name, outcome) in failed.into_iter().filter(|(_, outcome)| said.insert(outcome.clone())) {
        let fix = likely_cause(tested, &outcome);
        failures.push(format!("the reference solution fails {name}: {outcome}\nfix: {fix}"));
    }
    let cases = reference.iter().flat_map(|performance| &performance.cases);
    let in_part = cases.filter(|case| case.fault.is_none() && case.score < Some(100.0));
    let in_part =
        in_part.map(|it| format!("with the reference solution, {} {}", it.name, it.summary));
    let warnings = in_part.chain(warnings(tested)).map(CheckNote::Warning);
    failures.into_iter().map(CheckNote::Failure).chain(warnings).collect()
}

fn warnings(tested: &Tested) -> Vec<String> {
    let (mut warnings, suites) = (tested.survey.warnings.clone(), tested.known_suites());
    let ignored: usize = suites.iter().map(|suite| suite.ignored).sum();
    if ignored > 0 {
        warnings.push(format!(
            "{ignored} `#[ignore]`d tests are not run; set `run_ignored = true` to mark them"
        ));
    }
    for suite in suites.iter().filter(|suite| !suite.is_hidden) {
        let mut names = suite.tests().map(|(number, _)| suite.test_name(number));
        if !suite.is_in_folder() {
            warnings.extend(names.find(|name| name.contains("hidden")).map(|name| {
                format!(
                    "students get {name}; to hide a test or a module, write `// hidden` above it"
                )
            }));
        } else if suite.name.contains("hidden") || !suite.marked_hidden.is_empty() {
            let (root, folder) = (&suite.root, &tested.settings.hidden);
            warnings.push(format!("students get {root}; hidden tests belong in {folder}/"));
        }
    }
    let reads_input =
        suites.iter().flat_map(|it| it.tests()).any(|(_, it)| !it.marks.stdin.is_empty());
    if reads_input && !tested.blueprint.has_wasi {
        warnings.push("`// stdin:` has no effect without `wasi = true`".to_owned());
    }
    warnings
}

/// Why a test that passes under `cargo test` might fail here.
fn likely_cause(tested: &Tested, outcome: &str) -> &'static str {
    if outcome.starts_with(outcome::NOT_COMPILED) {
        "tests may use only `std`, the library and the crates in solution/Cargo.toml; check \
         `crate`, `edition` and `features`"
    } else if outcome.starts_with("out-of-") {
        "raise `fuel` or `memory_mib`, or make the test smaller"
    } else if outcome.contains("kind: NotFound") {
        "if it opens a file, name that in `data` or `hidden_data`"
    } else if tested.known_suites().iter().any(|suite| suite.mentions("catch_unwind")) {
        "a panic cannot be caught in the sandbox; use `#[should_panic]` for `catch_unwind`"
    } else {
        "mend the test or the solution; `usize` has 32 bits here"
    }
}
