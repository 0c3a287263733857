//! Joining a name in Moodle's download to the rows of its worksheet.

use super::delivery::Unjoined;
use super::download::{join_row, or_rename};
use super::enrolments::Enrolment;
use super::identify::Identifier;
use super::lms::{Download, Status};
use super::parcel::{Arrival, Parcel};
use super::teams::Team;
use crate::base::input::key;
use crate::results::{Account, Lms};

/// The number in the name is a participant's or a group's, and only the label tells which.
pub fn join(parcel: &mut Parcel, Download { account, label, .. }: &Download, who: Identifier<'_>) {
    let enrolments = &who.roster.enrolments;
    let mut rows = enrolments.team(label);
    let numbered = enrolments.get(account);
    let own_row = numbered.filter(|row| {
        row.member.group.is_none() && (row.could_be_called(label) || is_blind(label))
    });
    let is_listed = own_row.is_none() && who.roster.groups.named(label).is_some();
    if !rows.is_empty() || is_listed || account.id.is_empty() {
        parcel.account = Some(Account::of_moodle_group(&account.id));
        let name = rows.first().and_then(|row| row.member.group.clone()).unwrap_or(label.clone());
        let unknown = rows.iter().filter(|row| row.id.is_none());
        parcel.delivery.team = Some(Team {
            name,
            members: rows.iter().filter_map(|row| row.id.clone()).collect(),
            unknown: unknown.map(|row| row.member.name.clone()).collect(),
            is_pool: account.id.is_empty(),
        });
        if rows.is_empty() {
            let members =
                who.roster.groups.named(label).into_iter().flat_map(|group| &group.members);
            let listed = members.filter_map(|id| enrolments.row_of(id, Some(Lms::Moodle)));
            rows = listed.filter_map(|member| enrolments.get(&member.account)).collect();
        }
    } else if let Some(row) = own_row {
        join_row(parcel, row, who);
        rows.push(row);
    } else if let Some(Enrolment { member, .. }) = numbered {
        parcel.account = None;
        parcel.delivery.unjoined = Some(Unjoined::settled_by(format!(
            "it is named after {label}, but the worksheet's number {} is {}: download this \
             assignment's worksheet again, or if it is a group's, list the members in groups.csv",
            account.id, member.name
        )));
    } else {
        let advice = format!(
            "{account} has no student id: put the gradebook, which is this assignment's grading \
             worksheet, in the submissions folder{}",
            or_rename(who)
        );
        parcel.delivery.unjoined = Some(Unjoined::unless_named(advice));
    }
    take_status(parcel, &rows, who);
}

/// A blind download may be read with a worksheet that has the names.
fn is_blind(label: &str) -> bool {
    ["particip", "teilnehmer", "partecipante", "deelnemer"]
        .iter()
        .any(|word| key(label).starts_with(word))
}

fn take_status(parcel: &mut Parcel, rows: &[&Enrolment], who: Identifier<'_>) {
    let statuses = || rows.iter().map(|row| &row.member.status);
    let Some(first) = statuses().next() else {
        if who.roster.enrolments.has_gradebook(Lms::Moodle) {
            parcel.time_doubt = Some("the worksheet has no row that gives its time".into());
        } else if who.policy.deadline.is_some() {
            parcel.findings.remark("no Moodle worksheet gives its time, so it counts as on time");
        }
        return;
    };
    if statuses().any(|other| other.submitted != first.submitted) {
        parcel.findings.doubt(
            "the worksheet gives the group's members different times, so two groups may share \
             this name: rename one in Moodle, and download both files again",
        );
    }
    match &first.submitted {
        Some(Ok(time)) => parcel.arrival = Arrival::At(time.earliest_in(&who.policy.zone())),
        Some(Err(why)) => parcel.time_doubt = Some(format!("Moodle's time of hand-in {why}")),
        None => {
            let why = "the worksheet gives no time for it, and may be older than the download";
            parcel.time_doubt = Some(why.to_owned());
        }
    }
    if first.is_draft {
        parcel.findings.remark("Moodle has it as a draft, which was never submitted for grading");
    }
    let due = statuses().flat_map(|status| status.due.clone()).collect();
    parcel.delivery.status = Status { due, ..first.clone() };
}
