//! Verdicts as a performance. This is the one place that decides what of a hidden test is shown.

use super::outcome::{FAILED, TestOutcome};
use super::suite::Suite;
use crate::results::{Case, Fault, Performance, Table};

/// A test of the exercise.
pub struct Listed<'a> {
    pub suite: &'a Suite,
    /// Among its suite's pieces.
    pub number: usize,
    pub weight: f64,
    /// What students know it as.
    pub name: String,
}

pub fn list(suites: &[Suite]) -> Vec<Listed<'_>> {
    let (mut listed, mut hidden) = (Vec::new(), 0);
    for suite in suites {
        for (number, test) in suite.tests() {
            hidden += usize::from(suite.is_hidden);
            let name =
                if suite.is_hidden { format!("hidden-{hidden}") } else { suite.test_name(number) };
            listed.push(Listed { suite, number, weight: test.weight, name });
        }
    }
    listed
}

pub fn case(test: &Listed, verdict: &TestOutcome) -> Case {
    let passed = verdict.fault.is_none();
    let bare = Case {
        name: test.name.clone(),
        hidden: test.suite.is_hidden,
        score: Some(if passed { 100.0 } else { 0.0 }),
        weight: test.weight,
        summary: if passed { "passed" } else { "failed" }.to_owned(),
        ..Case::default()
    };
    if passed {
        return bare;
    }
    if test.suite.is_hidden {
        let hint = "reread the brief, and try cases that the released tests leave out";
        return Case { fault: Some(Fault::new(FAILED, "a hidden test failed", hint)), ..bare };
    }
    let evidence = Some(verdict.output.trim_end().to_owned()).filter(|text| !text.is_empty());
    Case { fault: verdict.fault.clone(), evidence, ..bare }
}

pub fn performance(tests: &[Listed], verdicts: &[TestOutcome]) -> Performance {
    let judged = || tests.iter().zip(verdicts);
    let row = |(test, verdict): (&Listed, &TestOutcome)| {
        let outcome = verdict.fault.as_ref().map_or("passed".to_owned(), Fault::to_string);
        vec![test.name.clone(), test.suite.test_name(test.number), outcome]
    };
    let rows: Vec<_> = judged().filter(|(test, _)| test.suite.is_hidden).map(row).collect();
    let table = (!rows.is_empty())
        .then(|| Table::for_instructor("Hidden tests", &["shown as", "test", "outcome"], rows));
    let cases = judged().map(|(test, verdict)| case(test, verdict)).collect();
    Performance { tables: table.into_iter().collect(), ..Performance::weighing(cases) }
}

/// The real name of each test that failed, and why. For the instructor only.
pub fn failures(performance: &Performance) -> Vec<(String, String)> {
    let hidden = || performance.tables.iter().flat_map(|table| &table.rows);
    let failure = |case: &Case| {
        let fault = case.fault.as_ref()?;
        Some(match hidden().find(|row| row[0] == case.name).map(Vec::as_slice) {
            Some([_, name, outcome]) => (name.clone(), outcome.clone()),
            _ => (case.name.clone(), fault.to_string()),
        })
    };
    performance.cases.iter().filter_map(failure).collect()
}
