//! The whole class, from files to submissions.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::attempts::{Attempt, choose};
use super::discover::Discovery;
use super::identify::Identifier;
use super::roster::Extension;
use super::{Intake, Layout, Policy, Roster, Submission, Work, files, ids, names};
use crate::base::input::{WrittenTime, key};
use crate::results::{HandIn, HandInStatus, SlipDays};

/// Reads a folder of hand-ins, or one bulk download or mailbox. Nothing is written there.
pub fn collect(
    submissions: &Path,
    policy: &Policy,
    roster: &Roster,
    layout: &Layout,
) -> anyhow::Result<Intake> {
    let scratch = files::new_scratch()?;
    let mut discovery = Discovery {
        layout,
        policy,
        roster: roster.clone(),
        scratch: &scratch,
        parcels: Vec::new(),
        warnings: roster.warnings.clone(),
    };
    discovery.sort(files::list(submissions, false)?);
    let Discovery { roster, parcels, mut warnings, .. } = discovery;
    let who = Identifier { policy, roster: &roster };
    let opened: Vec<Attempt> =
        parcels.into_par_iter().map(|p| Attempt::open(p, who, layout, &scratch)).collect();

    let mut by_student: BTreeMap<String, (String, Vec<Attempt>)> = BTreeMap::new();
    let mut strangers = Vec::new();
    for attempt in opened {
        match attempt.parcel.owner.clone() {
            Some(id) => {
                by_student.entry(id.to_lowercase()).or_insert((id, Vec::new())).1.push(attempt)
            }
            None => strangers.push(attempt),
        }
    }
    let absent = roster.students().filter(|s| !by_student.contains_key(&s.id.to_lowercase()));
    let mut absent: Vec<Submission> = absent.map(|student| missing(&student.id)).collect();
    let has_roster = roster.students().next().is_some();
    let mut class = Vec::new();
    for (id, attempts) in by_student.into_values() {
        let Some(mut choice) = choose(&id, attempts, policy, &roster) else { continue };
        if has_roster && roster.student(&id).is_none() {
            let near = point_out(&[&id], &choice.record.origin, &mut absent);
            choice.findings.remark(format!("{id} is not on the roster{near}"));
            warnings.push(format!("{id} handed in work but is not on the roster{near}"));
        }
        class.push(choice.into_submission(id, policy));
    }
    for attempt in strangers {
        let id = stand_in(&attempt.parcel.origin, &class);
        let Some(mut choice) = choose(&id, vec![attempt], policy, &roster) else { continue };
        let origin = &choice.record.origin;
        let words: Vec<&str> = names::stem(origin).split(|c: char| !c.is_alphanumeric()).collect();
        let is_download = choice.record.account.is_some();
        let near = point_out(if is_download { &[] } else { &words }, origin, &mut absent);
        choice.findings.doubt(match &choice.record.account {
            Some(account) => {
                format!("{account} has no student id: put the gradebook in the submissions folder")
            }
            None => format!("no one student id was found for {origin}{near}: rename it"),
        });
        class.push(choice.into_submission(id, policy));
    }
    class.extend(absent);
    class.sort_by(|a, b| a.id.cmp(&b.id));
    class.iter_mut().for_each(|submission| add_roster_details(submission, &roster));
    warnings.extend(loose_ends(&class, policy, &roster));
    Ok(Intake { submissions: class, warnings })
}

fn missing(id: &str) -> Submission {
    let record = HandIn { notes: vec!["nothing was handed in".to_owned()], ..HandIn::default() };
    Submission {
        id: id.to_owned(),
        name: None,
        standing: HandInStatus::Missing,
        record,
        work: Work::default(),
    }
}

fn add_roster_details(submission: &mut Submission, roster: &Roster) {
    let Some(student) = roster.student(&submission.id) else { return };
    submission.name = student.name.clone().or(submission.name.take());
    submission.record.section = student.section.clone();
    let unspent = roster.slip_days(&student.id).map(|left| SlipDays { used: 0, left });
    submission.record.slip_days = submission.record.slip_days.or(unspent);
    submission.record.email = student.email.clone();
    submission.record.account = submission.record.account.take().or(student.account.clone());
}

/// Notes on each absent student whose id nearly matches one `typed`, and gives a clause naming them.
fn point_out(typed: &[&str], origin: &str, absent: &mut [Submission]) -> String {
    let lost_zeros = absent.iter().any(|s| typed.iter().any(|t| ids::same_number(t, &s.id)));
    let is_near = if lost_zeros { ids::same_number } else { ids::nearly_equal };
    let mut near = Vec::new();
    for student in absent.iter_mut().filter(|s| typed.iter().any(|t| is_near(t, &s.id))) {
        student.record.notes.push(format!("{origin} is a near match"));
        near.push(student.id.as_str());
    }
    match near.is_empty() {
        true => String::new(),
        false => format!(" (near match on the roster: {})", names::some_of(&near)),
    }
}

/// An id for work that has none, made from its name.
fn stand_in(origin: &str, class: &[Submission]) -> String {
    let words = names::stem(origin).split(|c: char| !c.is_alphanumeric()).map(key);
    let words: Vec<String> = words.filter(|word| word.is_ascii() && !word.is_empty()).collect();
    let slug: String = format!("unknown-{}", words.join("-")).chars().take(48).collect();
    let slug = slug.trim_end_matches('-');
    let mut id = slug.to_owned();
    for number in 2.. {
        if class.iter().all(|taken| !taken.id.eq_ignore_ascii_case(&id)) {
            break;
        }
        id = format!("{slug}-{number}");
    }
    id
}

/// Settings that name nobody, which would otherwise fail in silence.
fn loose_ends(class: &[Submission], policy: &Policy, roster: &Roster) -> Vec<String> {
    let extensions = roster.extensions().map(|e| (format!("extensions.csv:{}", e.line), &e.id));
    let backups = policy.use_backup.iter().map(|id| ("`use_backup`".to_owned(), id));
    let mut warnings = roster.allowances.loose_ends(class);
    for (place, id) in extensions.chain(backups) {
        if class.iter().all(|known| !known.id.eq_ignore_ascii_case(id)) {
            let near = class.iter().find(|known| ids::nearly_equal(id, &known.id));
            let near = near.map(|known| format!(" (near match: {})", known.id)).unwrap_or_default();
            warnings.push(format!("{place}: {id} is not in the class{near}"));
        }
    }
    let due = |time: WrittenTime| time.latest_in(&policy.zone());
    for Extension { id, line, deadline, .. } in roster.extensions() {
        if deadline.zip(policy.deadline).is_some_and(|(own, course)| due(own) < due(course)) {
            warnings.push(format!(
                "extensions.csv:{line}: {id}'s deadline is before the course's, so it is not used"
            ));
        }
    }
    if policy.time_zone.is_none() && policy.deadline.is_some_and(|deadline| deadline.is_local()) {
        warnings.push("[intake] has no `time_zone`, so the deadline is taken as UTC".to_owned());
    }
    warnings
}
