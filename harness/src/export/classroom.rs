//! The result that GitHub Classroom's grading reporter reads.

use serde_json::{Value, json};

use super::feedback::{feedback, rounded};
use crate::pipeline::Autograded;

/// One test that carries the whole mark: the reporter adds tests up, and knows no best-of rule.
pub fn result(marked: &Autograded<'_>, total: f64) -> Value {
    let feedback = marked.answers().map(|(exercise, answer)| feedback(exercise, answer));
    let message: Vec<String> = marked.notes().into_iter().chain(feedback).collect();
    // `fail` fails the whole job, which a partial mark should not.
    let status = if total > 0.0 { "pass" } else { "fail" };
    let title = Some(marked.course.title.as_str()).filter(|title| !title.is_empty());
    json!({
        "version": 1,
        "status": status,
        "max_score": 100,
        "tests": [{
            "name": title.unwrap_or("botmark"),
            "status": status,
            "score": rounded(total),
            "message": message.join("\n"),
            "test_code": "botmark test",
            "filename": "",
            "line_no": 0,
            "duration": 0,
        }],
    })
}
