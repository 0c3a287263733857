//! A canary in every secret place of the results, and none in the view.

use serde_json::{Value, json};

use super::*;
use crate::results::{Clip, HandIn, Waiver};

const CANARY: &str = "canary";
const SEED: u64 = 918273645;

fn answer(status: &str) -> Value {
    let fault = json!({ "name": CANARY, "message": CANARY, "hint": CANARY });
    let table = |audience| json!({ "title": CANARY, "audience": audience, "columns": [CANARY], "rows": [[CANARY]] });
    json!({
        "name": "greedy", "status": status, "unchanged": false, "attention": CANARY,
        "files": {}, "source_hash": CANARY, "code_hash": CANARY,
        "marks": Marks::default(),
        "override": { "mark": 50, "reason": CANARY, "by": CANARY },
        "inspections": [
            { "mark": 70, "marker": CANARY, "comment": CANARY, "source_hash": CANARY, "stale": false }
        ],
        "performance": {
            "absolute": 50,
            "measures": [{ "name": CANARY, "value": 0, "floor": 50 }],
            "cases": [
                { "name": "open", "score": 100, "weight": 1, "summary": "left with 9" },
                { "name": CANARY, "hidden": true, "score": 0, "weight": 1, "summary": CANARY,
                  "fault": fault, "advice": CANARY, "evidence": CANARY, "run": SEED }
            ],
            "tables": [table("instructor"), table("everyone")],
            "concealed": [{ "case": CANARY, "real_name": CANARY, "fault": fault }],
            "attention": CANARY,
            "detail": { "graphs": CANARY }
        }
    })
}

fn results(status: HandInStatus) -> Results {
    let record = HandIn {
        notes: vec!["the same zip as Canary's".to_owned()],
        origin: CANARY.to_owned(),
        email: Some(CANARY.to_owned()),
        waiver: Some(Waiver { reason: CANARY.to_owned(), by: CANARY.to_owned() }),
        ..HandIn::default()
    };
    let mut student = Student::new("u1", None, status, record.clone());
    for status in ["ok", "needs-attention"] {
        student.exercises.push(serde_json::from_str(&answer(status).to_string()).unwrap());
    }
    student.overridden = student.exercises[0].overridden.clone();
    let mut exercise = ExerciseSummary::new("greedy", "greedy", 25.0, Scheme::ABSOLUTE);
    exercise.benchmarks.measures.insert(CANARY.to_owned(), 1.0);
    exercise.field = Some(CANARY.to_owned());
    exercise.tables = vec![Table::for_instructor(CANARY, &[CANARY], Vec::new())];
    exercise.identical = vec![vec!["u1".to_owned(), CANARY.to_owned()]];
    Results {
        provenance: Provenance { seed: SEED, ..Provenance::default() },
        exercises: vec![exercise; 2],
        warnings: vec![CANARY.to_owned()],
        students: vec![student, Student::new(CANARY, None, status, record)],
        ..Results::default()
    }
}

#[test]
fn no_secret_is_anywhere_in_a_view() {
    use HandInStatus::{Accepted, Missing, NeedsAttention, Rejected};
    let clip = |less: Option<&str>| Clip {
        whole: CANARY.to_owned(),
        without_classmates: less.map(str::to_owned),
    };
    let attachments =
        [Attachments { clips: vec![clip(Some("own heat")), clip(None)], ..Attachments::default() }];
    for results in [Accepted, Rejected, Missing, NeedsAttention].map(results) {
        for hidden in [Hidden::Nothing, Hidden::Scores] {
            let view = StudentView::new(&results, &results.students[0], &attachments, hidden);
            let all = format!("{view:?}").to_lowercase();
            assert!(all.contains("left with 9") && all.contains("own heat"), "{all}");
            assert!(!all.contains(CANARY) && !all.contains(&SEED.to_string()), "{all}");
        }
    }
}

#[test]
fn hidden_cases_are_left_out_numbered_or_shown() {
    let results = results(HandInStatus::Accepted);
    let shown = |hidden| {
        let view = AnswerView::new(&results.students[0].exercises[0], None, hidden);
        let names = Vec::from_iter(view.cases.iter().map(|case| case.name.as_str())).join(", ");
        (names, view.absolute, view.tables.len())
    };
    assert_eq!(shown(Hidden::Nothing), ("open".to_owned(), Some(100.0), 0));
    assert_eq!(shown(Hidden::Scores), ("open, case 1".to_owned(), Some(50.0), 0));
    assert_eq!(shown(Hidden::Everything), ("open, canary".to_owned(), Some(50.0), 1));
}
