//! Tests' outcomes as a performance. A hidden test's case has a stand-in name and fault, which is
//! all that `test` and `replay` can then print of it.

use super::outcome::{FAILED, TestOutcome};
use super::suite::Suite;
use crate::base::arithmetic::mean;
use crate::results::{Case, ConcealedFault, Fault, Performance, Table};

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
            listed.push(Listed { suite, number, weight: test.marks.weight, name });
        }
    }
    listed
}

pub fn case(test: &Listed, outcome: &TestOutcome) -> Case {
    let passed = outcome.fault.is_none();
    let bare = Case {
        name: test.name.clone(),
        hidden: test.suite.is_hidden,
        score: Some(if passed { outcome.share * 100.0 } else { 0.0 }),
        weight: test.weight,
        summary: outcome.summary(),
        ..Case::default()
    };
    if passed && (test.suite.is_hidden || outcome.share == 1.0) {
        return bare;
    }
    if test.suite.is_hidden {
        let hint = "reread the brief, and try cases that the released tests leave out";
        return Case { fault: Some(Fault::new(FAILED, "a hidden test failed", hint)), ..bare };
    }
    let evidence = Some(outcome.output.trim_end().to_owned()).filter(|text| !text.is_empty());
    Case { fault: outcome.fault.clone(), evidence, ..bare }
}

pub fn performance(tests: &[Listed], outcomes: &[TestOutcome]) -> Performance {
    let judged = || tests.iter().zip(outcomes);
    let hidden = || judged().filter(|(test, _)| test.suite.is_hidden);
    let row = |(test, outcome): (&Listed, &TestOutcome)| {
        let outcome = outcome.fault.as_ref().map_or(outcome.summary(), Fault::to_string);
        vec![test.name.clone(), test.suite.test_name(test.number), outcome]
    };
    let rows: Vec<_> = hidden().map(row).collect();
    let table = (!rows.is_empty())
        .then(|| Table::for_instructor("Hidden tests", &["shown as", "test", "outcome"], rows));
    let conceal = |(test, outcome): (&Listed, &TestOutcome)| {
        Some(ConcealedFault {
            case: test.name.clone(),
            real_name: test.suite.test_name(test.number),
            fault: outcome.fault.clone()?,
        })
    };
    let mut performance = Performance {
        tables: table.into_iter().collect(),
        concealed: hidden().filter_map(conceal).collect(),
        ..Performance::weighing(judged().map(|(test, outcome)| case(test, outcome)).collect())
    };
    // In a kit, where the hidden tests may carry all the weight.
    if tests.iter().all(|test| test.weight == 0.0) {
        performance.absolute = Some(mean(performance.cases.iter().filter_map(|case| case.score)));
    }
    performance
}

/// The real name of each test that failed, and why. For the instructor only.
pub fn failures(performance: &Performance) -> Vec<(String, String)> {
    let failure = |case: &Case| {
        let (name, fault) = match performance.concealed.iter().find(|it| it.case == case.name) {
            Some(concealed) => (&concealed.real_name, &concealed.fault),
            None => (&case.name, case.fault.as_ref()?),
        };
        Some((name.clone(), fault.to_string()))
    };
    performance.cases.iter().filter_map(failure).collect()
}
