//! Which of a student's attempts counts, and what its lateness costs.

use jiff::Timestamp;

use super::examine::{Contents, examine};
use super::findings::Findings;
use super::identify::{Identifier, check_wrapping};
use super::names::some_of;
use super::parcel::{Arrival, Parcel};
use super::policy::Late;
use super::{Layout, Policy, Roster, Scratch, Submission, Timing, Work};
use crate::base::arithmetic::counted;
use crate::results::{HandIn, HandInStatus};

/// A parcel that has been opened.
pub struct Attempt {
    pub parcel: Parcel,
    pub contents: Contents,
}

/// The attempt that counts, with all that is to be said about it and the others.
pub struct Choice {
    pub name: Option<String>,
    pub record: HandIn,
    pub findings: Findings,
    pub work: Work,
}

impl Attempt {
    pub fn open(
        mut parcel: Parcel,
        who: Identifier<'_>,
        layout: &Layout,
        scratch: &Scratch,
    ) -> Self {
        let mut contents = examine(&parcel.entries, layout, scratch);
        parcel.owner = who.owner(&parcel, &contents.roots, &mut contents.findings);
        if let Some(id) = &parcel.owner {
            check_wrapping(id, &contents.roots, &mut contents.findings);
        }
        Self { parcel, contents }
    }
}

impl Choice {
    pub fn into_submission(self, id: String, policy: &Policy) -> Submission {
        let standing = self.findings.standing(policy.strict);
        let mishap = self.findings.has_mishap();
        let record =
            HandIn { mishap, notes: self.findings.into_notes(policy.strict), ..self.record };
        Submission { id, name: self.name, standing, record, work: self.work }
    }
}

impl Submission {
    /// Applies the late policy to work from [`super::single`], whose time and sender an autograder
    /// was told. `aliases` are ids or addresses.
    pub fn arrived(
        &mut self,
        aliases: &[String],
        time: Timestamp,
        policy: &Policy,
        roster: &Roster,
    ) {
        let who = Identifier { policy, roster };
        let listed = aliases.iter().find_map(|alias| Some(roster.student_at(alias)?.id.clone()));
        let mut names = aliases.iter().filter_map(|alias| who.exactly(alias.split('@').next()?));
        let id = listed.or_else(|| names.next()).unwrap_or_default();
        let mut findings = Findings::default();
        let judge = Judge { id: &id, policy, roster, wants_backup: false };
        judge.lateness(Arrival::At(time), &mut self.record, &mut findings);
        if findings.rejection().is_some() {
            self.standing = HandInStatus::Rejected;
        }
        self.record.notes.extend(findings.into_notes(policy.strict));
    }
}

/// Why an attempt is preferred to another, the best last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    /// A question by e-mail, say.
    Empty,
    /// A backup copy that is not wanted, or the main copy when the backup is.
    OtherCopy,
    Improper,
    TooLate,
    Late,
    OnTime,
}

struct Judge<'a> {
    id: &'a str,
    policy: &'a Policy,
    roster: &'a Roster,
    wants_backup: bool,
}

/// `None` if there are no attempts.
pub fn choose(
    id: &str,
    mut attempts: Vec<Attempt>,
    policy: &Policy,
    roster: &Roster,
) -> Option<Choice> {
    let wants_backup = policy.use_backup.iter().any(|listed| listed.eq_ignore_ascii_case(id));
    let judge = Judge { id, policy, roster, wants_backup };
    if let Some(stated) = roster.extension(id).and_then(|extension| extension.handed_in) {
        for Attempt { parcel, .. } in
            attempts.iter_mut().filter(|a| a.parcel.arrival.time().is_none())
        {
            parcel.arrival = Arrival::At(stated.earliest_in(&policy.zone()));
            parcel.findings.remark("the time of hand-in is from extensions.csv");
        }
    }
    attempts
        .sort_by_cached_key(|a| (judge.merit(a), a.parcel.arrival.time(), a.parcel.origin.clone()));
    let chosen = attempts.pop()?;
    let mut findings = chosen.parcel.findings.clone();
    let mut record = HandIn {
        origin: chosen.parcel.origin.clone(),
        handed_in: chosen.parcel.arrival.time().map(|time| policy.rfc3339(time)),
        account: chosen.parcel.account.clone(),
        group: None,
        ..HandIn::default()
    };
    judge.lateness(chosen.parcel.arrival, &mut record, &mut findings);
    match (chosen.parcel.is_backup, wants_backup) {
        (true, true) => findings.remark("the backup copy counts, as `use_backup` says"),
        (true, false) => {
            findings.doubt("only a backup copy came: list the id in `use_backup` to mark it")
        }
        (false, true) => findings.doubt("`use_backup` lists this student, but no backup copy came"),
        (false, false) => {}
    }
    judge.others(&chosen, &attempts, &mut findings);
    findings.extend(chosen.contents.findings);
    let work = if chosen.contents.is_refused { Work::default() } else { chosen.contents.work };
    Some(Choice { name: chosen.parcel.name, record, findings, work })
}

impl Judge<'_> {
    fn merit(&self, Attempt { parcel, contents }: &Attempt) -> Merit {
        let timing =
            parcel.arrival.time().map(|time| self.policy.timing(self.id, self.roster, time));
        let has_deadline = self.policy.deadline_for(self.id, self.roster).is_some();
        let only_documents =
            parcel.entries.iter().all(|entry| super::names::is_document(&entry.path));
        match timing {
            _ if only_documents && contents.hash.is_none() => Merit::Empty,
            _ if parcel.is_backup != self.wants_backup => Merit::OtherCopy,
            _ if parcel.findings.rejection().is_some() => Merit::Improper,
            Some(Timing::Refused { .. }) => Merit::TooLate,
            Some(Timing::Penalised { .. }) => Merit::Late,
            None if parcel.arrival == Arrival::FlaggedLate && has_deadline => Merit::Late,
            _ => Merit::OnTime,
        }
    }

    fn lateness(&self, arrival: Arrival, record: &mut HandIn, findings: &mut Findings) {
        let due =
            self.policy.deadline_for(self.id, self.roster).map(|due| self.policy.local_time(due));
        let is_extended = self.roster.extension(self.id).is_some_and(|e| e.deadline.is_some());
        if let Some(due) = due.as_ref().filter(|_| is_extended) {
            findings.remark(format!("has an extension to {due}"));
        }
        match (arrival, due) {
            (Arrival::At(time), Some(due)) => {
                let late = |days: u32| {
                    let (days, time) = (counted(days, "day"), self.policy.local_time(time));
                    format!("{days} late (handed in {time}, due {due})")
                };
                match self.policy.timing(self.id, self.roster, time) {
                    Timing::OnTime => {}
                    Timing::Penalised { days, percent } => {
                        (record.days_late, record.penalty_percent) = (days, percent);
                        findings.remark(format!(
                            "{}: loses {}%",
                            late(days),
                            (percent * 100.0).round() / 100.0
                        ));
                    }
                    Timing::Refused { days } => {
                        record.days_late = days;
                        findings.reject(late(days));
                    }
                }
            }
            (Arrival::FlaggedLate, Some(_)) if !self.lateness_is_free() => {
                if self.policy.late == Late::Reject && !is_extended {
                    findings.reject("Canvas flags it as late");
                } else {
                    findings.doubt(
                        "Canvas flags it as late but gives no time: put the time in the \
                         `handed_in` column of extensions.csv",
                    );
                }
            }
            (Arrival::FlaggedLate, _) => findings.remark("Canvas flags it as late"),
            _ => {}
        }
    }

    fn lateness_is_free(&self) -> bool {
        self.policy.late == Late::PercentPerDay(0.0) && self.policy.max_days_late.is_none()
    }

    /// Says why each other attempt does not count, unless that cannot be told.
    fn others(&self, chosen: &Attempt, others: &[Attempt], findings: &mut Findings) {
        let describe = |Attempt { parcel, .. }: &Attempt| match parcel.arrival.time() {
            Some(time) => format!("{} ({})", parcel.origin, self.policy.local_time(time)),
            None => parcel.origin.clone(),
        };
        let mut passed_over = Vec::new();
        for other in others.iter().rev() {
            let (merit, time) = (self.merit(other), other.parcel.arrival.time());
            let is_same = other.contents.hash == chosen.contents.hash;
            let is_unordered = time.is_none() || time == chosen.parcel.arrival.time();
            // An undated copy of late work must not make it punctual.
            let hides_lateness = is_same
                && chosen.parcel.arrival == Arrival::Unknown
                && matches!(merit, Merit::Late | Merit::TooLate);
            if hides_lateness
                || (merit == self.merit(chosen) && merit >= Merit::Late && is_unordered && !is_same)
            {
                let (a, b) = (describe(chosen), describe(other));
                findings.doubt(format!("no time tells which of {a} and {b} counts: remove one"));
                continue;
            }
            let why = match merit {
                Merit::Empty => "holds no work",
                Merit::OtherCopy if other.parcel.is_backup => "is a backup copy",
                Merit::OtherCopy => "is not the backup copy",
                Merit::Improper => other.parcel.findings.rejection().unwrap_or_default(),
                _ if merit < self.merit(chosen) => "came after the deadline",
                _ if is_same && other.contents.hash.is_some() => "is the same work",
                _ => "is earlier",
            };
            let joint = if merit == Merit::Improper { ": " } else { " " };
            passed_over.push(format!("{}{joint}{why}", describe(other)));
        }
        if !passed_over.is_empty() {
            let (count, counted) = (others.len() + 1, describe(chosen));
            findings.remark(format!(
                "of {count} attempts, {counted} counts; {}",
                some_of(&passed_over)
            ));
        }
    }
}
