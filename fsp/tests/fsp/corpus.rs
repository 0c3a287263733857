//! Agreement with the figures that LTSA 3.0 gives for the textbook's models and the bots models.

use std::path::PathBuf;

use botmark_fsp::{Budget, Extent, Limits, Model, Report, Target};

/// Runs `judge` on the columns of each row and that row's model. Gives the number of rows.
fn each_row(folder: &str, judge: impl Fn(&[&str], &str) -> (String, String)) -> usize {
    let data = std::env::var_os("BOTMARK_TEST_DATA").expect("BOTMARK_TEST_DATA is not set");
    let folder = PathBuf::from(data).join("fsp").join(folder);
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut wrong = Vec::new();
    for row in table.lines().skip(1) {
        let columns: Vec<&str> = row.split('\t').collect();
        let bytes = std::fs::read(folder.join(columns[0])).unwrap();
        let (found, expected) = judge(&columns, &String::from_utf8_lossy(&bytes));
        if found != expected {
            wrong.push(format!("{row}: found {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    table.lines().count() - 1
}

fn check(text: &str, target: &Target) -> Result<Report, botmark_fsp::Error> {
    let budget = Budget::new(Limits::default());
    Model::parse(text)?.compile(target, &budget)?.check(Extent::Whole, &budget)
}

fn word(answer: bool) -> &'static str {
    if answer { "yes" } else { "no" }
}

#[test]
#[ignore = "needs BOTMARK_TEST_DATA"]
fn textbook_models_match_ltsa() {
    let rows = each_row("textbook", |columns, text| {
        let found = check(text, &Target::named(columns[1])).map_or_else(
            |error| error.to_string(),
            |report| {
                let Report { states, transitions, .. } = report;
                let deadlock = word(report.deadlock.is_some());
                let violation = word(report.violation.is_some());
                let progress = report.starvation.map_or("-", |found| word(!found.is_empty()));
                format!("{states} {transitions} {deadlock} {violation} {progress}")
            },
        );
        (found, columns[2..].join(" "))
    });
    assert_eq!(rows, 288);
}

#[test]
#[ignore = "needs BOTMARK_TEST_DATA"]
fn bots_models_match_ltsa() {
    let rows = each_row("bots", |columns, text| {
        let constant = |name: &str, at: usize| (name.to_owned(), columns[at].parse().unwrap());
        let constants = vec![constant("MaxBot", 4), constant("MaxNode", 5)];
        let found = check(text, &Target { constants, ..Target::named(columns[1]) }).map_or_else(
            |_| "- - - -".to_owned(),
            |Report { states, transitions, deadlock, .. }| {
                let length = deadlock.as_ref().map_or("-".into(), |trace| trace.len().to_string());
                format!("{states} {transitions} {} {length}", word(deadlock.is_some()))
            },
        );
        (found, columns[6..10].join(" "))
    });
    assert_eq!(rows, 96);
}
