//! What the course asks of an e-mail's words: the subject and the declaration.

use super::declaration::{Declared, declared};
use crate::base::input::key;
use crate::intake::Policy;
use crate::intake::findings::Findings;

/// `also` is further text in which the subject may stand.
pub fn check_subject(
    subject: &str,
    also: &str,
    id: Option<&str>,
    policy: &Policy,
    findings: &mut Findings,
) {
    let Some(rule) = &policy.subject else { return };
    let id = id.unwrap_or("<id>");
    let wanted = rule.replace("{id}", id);
    let fits = |text: &str| [&wanted, id].iter().all(|part| key(text).contains(&key(part)));
    if !fits(subject) && !fits(also) {
        let with_id = if rule.contains("{id}") { "" } else { " with the student id" };
        findings.reject(format!("the subject is \"{subject}\", not \"{wanted}\"{with_id}"));
    }
}

pub fn check_text(text: &str, policy: &Policy, findings: &mut Findings) {
    let declaration = policy.declaration.as_deref();
    match declaration.map_or(Declared::Yes, |declaration| declared(text, declaration)) {
        Declared::Yes => {}
        Declared::Negated => {
            findings.query("the e-mail seems to deny or qualify the misconduct declaration")
        }
        Declared::Nearly => {
            findings.query("the e-mail holds the misconduct declaration, but not word for word")
        }
        Declared::No => findings.reject("the e-mail does not hold the misconduct declaration"),
    }
    if let Some(request) = request_to_read(text, &key(declaration.unwrap_or_default())) {
        findings.remark(format!("the e-mail mentions documentation: \"{request}\""));
    }
}

/// The first sentence about documentation that is not part of the declaration.
fn request_to_read(body: &str, declaration: &str) -> Option<String> {
    let sentences = body.split("\n\n").flat_map(|text| text.split("\r\n\r\n"));
    let mut sentences = sentences.flat_map(|text| text.split_inclusive(". "));
    let sentence = sentences.find(|sentence| {
        let letters = key(sentence);
        ["documentation", "readme"]
            .iter()
            .any(|word| letters.replace(declaration, "").contains(word))
            && !declaration.contains(&letters)
    })?;
    Some(
        sentence
            .split_whitespace()
            .take(50)
            .collect::<Vec<_>>()
            .join(" ")
            .chars()
            .take(400)
            .collect(),
    )
}
