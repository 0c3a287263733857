//! A group's one hand-in is built, run and seated once, under the id of one member.

use std::collections::BTreeMap;

use crate::intake::Submission;
use crate::publication::Publication;
use crate::results::{HandInStatus, Student};

/// For each submission, the place of the one that stands for it: its own, or a fellow member's.
pub fn representatives(submissions: &[Submission], published: Option<&Publication>) -> Vec<usize> {
    fn group(submission: &Submission) -> Option<&String> {
        submission.record.group.as_ref().filter(|_| submission.standing == HandInStatus::Accepted)
    }
    let mut members: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
    for (place, submission) in submissions.iter().enumerate() {
        if let Some(name) = group(submission) {
            members.entry(name).or_default().push(place);
        }
    }
    // Someone who joins later takes the group's published result, and does not start another.
    let was_member = |&place: &usize| {
        let then = published.and_then(|published| published.student(&submissions[place].id));
        then.is_some_and(|then| then.record.group == submissions[place].record.group)
    };
    let stands_for = |(place, submission)| match group(submission) {
        Some(name) => members[name].iter().copied().find(was_member).unwrap_or(members[name][0]),
        None => place,
    };
    submissions.iter().enumerate().map(stands_for).collect()
}

/// Gives every member what their representative's work achieved.
pub fn share(students: &mut [Student], representatives: &[usize]) {
    for (place, &from) in representatives.iter().enumerate().filter(|(place, from)| place != *from)
    {
        students[place].exercises = students[from].exercises.clone();
        students[place].work_hash = students[from].work_hash.clone();
    }
}
