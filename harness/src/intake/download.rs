//! One file or folder of an LMS's bulk download as a parcel.

use super::files::{Entry, inside};
use super::identify::Identifier;
use super::lms::Download;
use super::parcel::{Arrival, Parcel};
use super::{Timing, ids, names};
use crate::results::Lms;

/// What `name` says, if an LMS gave it.
pub fn named(name: &str, who: Identifier<'_>) -> Option<Download> {
    let download = Download::parse(name.trim_end_matches('/'))?;
    // `u1234567_2026_10_final.zip` has the shape of a Canvas name, but is not one.
    let starts_with_id = || who.within(&download.label).iter().any(|id| !ids::is_word(id));
    let is_own_name = download.account.lms == Lms::Canvas
        && (name.ends_with('/') || starts_with_id())
        && who.roster.enrolment(&download.account).is_none();
    (!is_own_name).then_some(download)
}

/// Gives the student's files their own names back, and joins the account to an id.
pub fn parcel(download: Download, name: &str, entries: Vec<Entry>, who: Identifier<'_>) -> Parcel {
    let (accounts, lms) = (download.accounts(), download.account.lms);
    let enrolment = accounts.iter().find_map(|account| who.roster.enrolment(account));
    let mut parcel = Parcel {
        owner: enrolment.map(|enrolment| enrolment.id.clone()),
        name: enrolment.map(|enrolment| enrolment.member.name.clone()),
        account: Some(enrolment.map_or(&download.account, |e| &e.member.account).clone()),
        ..Parcel::default()
    };
    if lms == Lms::Blackboard && parcel.owner.is_none() {
        let listed = accounts.iter().find_map(|account| who.roster.student(&account.id));
        parcel.owner = listed.map(|s| s.id.clone()).or_else(|| who.exactly(&download.account.id));
    }
    let time = download.time.map(Ok).or_else(|| enrolment?.member.submitted.clone());
    let has_deadline = who.policy.deadline.is_some();
    match time {
        Some(Ok(time)) => parcel.arrival = Arrival::At(time.earliest_in(&who.policy.zone())),
        Some(Err(why)) if has_deadline => {
            parcel.findings.doubt(format!("Moodle's time of hand-in {why}"))
        }
        _ if download.flagged_late => parcel.arrival = Arrival::FlaggedLate,
        None if lms == Lms::Moodle && has_deadline => {
            parcel.findings.remark("no Moodle worksheet gives its time, so it counts as on time");
        }
        _ => {}
    }
    let moodle_due =
        enrolment.and_then(|e| e.member.due).map(|due| due.latest_in(&who.policy.zone()));
    if let (Some(id), Some(time), Some(due)) = (&parcel.owner, parcel.arrival.time(), moodle_due)
        && time <= due
        && who.policy.timing(id, who.roster, time) != Timing::OnTime
    {
        let due = who.policy.local_time(due);
        parcel
            .findings
            .remark(format!("Moodle gives until {due}: if that stands, add an extension"));
    }
    if name.contains("_assignsubmission_") && !name.contains("_assignsubmission_file") {
        parcel.findings.remark("there is also text typed into Moodle");
    } else if name.ends_with('/') {
        parcel.entries = inside(name, entries);
    } else if !download.file.is_empty() {
        let file = match lms == Lms::Canvas && !names::is_archive(&download.file) {
            true => {
                let (stem, end) = download.file.split_at(names::stem(&download.file).len());
                format!("{}{end}", names::without_copy_number(stem))
            }
            false => download.file,
        };
        parcel.entries = entries.into_iter().map(|entry| entry.at(file.clone())).collect();
    } else if lms == Lms::Canvas {
        parcel.findings.remark("text or a link was typed into Canvas");
    }
    parcel
}
