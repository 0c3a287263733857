//! Which student is behind an LMS's account, a name or a git login.

use std::collections::{BTreeMap, BTreeSet};

use super::lms::Member;
use super::{Policy, Roster};
use crate::base::input::{Row, key};
use crate::results::{Account, Lms};

#[derive(Debug, Clone, Default)]
pub struct Enrolments {
    by_account: BTreeMap<Account, Enrolment>,
    /// By lower-case id.
    accounts: BTreeMap<String, BTreeSet<Account>>,
    /// By the `key` of a Moodle worksheet's `Group`.
    teams: BTreeMap<String, BTreeSet<Account>>,
    by_name: BTreeMap<Vec<String>, BTreeSet<String>>,
    by_git_login: BTreeMap<String, BTreeSet<String>>,
    systems: BTreeSet<Lms>,
}

/// A gradebook's row.
#[derive(Debug, Clone)]
pub struct Enrolment {
    /// A row without one, as in blind marking, still gives the time.
    pub id: Option<String>,
    pub member: Member,
}

impl Roster {
    /// Learns a gradebook's row, and which student it is.
    pub(super) fn join(&mut self, member: &Member, policy: &Policy) -> Option<String> {
        let id = self.id_for(&member.ids, &member.email, policy);
        self.enrolments.add(id, member.clone())
    }

    /// The student whom an LMS knows by these logins or numbers, and this address.
    pub(super) fn id_for(&self, ids: &[String], email: &str, policy: &Policy) -> Option<String> {
        let listed = ids.iter().find_map(|id| self.student(id)).or_else(|| self.student_at(email));
        // An id names files and stands in commands, so it cannot hold the apostrophe of `o'neil`.
        let fitting = |id: &String| policy.student_id.accept(&id.replace(['\'', '’'], "_"));
        listed.map(|student| student.id.clone()).or_else(|| ids.iter().find_map(fitting))
    }
}

impl Enrolments {
    fn add(&mut self, id: Option<String>, mut member: Member) -> Option<String> {
        let account = member.account.clone();
        let earlier = self.by_account.remove(&account);
        let id = id.or_else(|| earlier.as_ref()?.id.clone());
        // Of two worksheets, one may have been downloaded before the student handed in.
        if let Some(Enrolment { member: Member { status, .. }, .. }) = earlier {
            member.status.due.extend(status.due);
            member.status.submitted = match (status.submitted, member.status.submitted) {
                (Some(Ok(a)), Some(Ok(b))) if a != b => {
                    Some(Err("differs between worksheets".into()))
                }
                (earlier, later) => later.or(earlier),
            };
        }
        if let Some(id) = &id {
            self.accounts.entry(id.to_lowercase()).or_default().insert(account.clone());
            self.add_name(&member.name, id);
        }
        if let Some(group) = &member.group {
            self.teams.entry(key(group)).or_default().insert(account.clone());
        }
        self.systems.insert(account.lms);
        self.by_account.insert(account, Enrolment { id: id.clone(), member });
        id
    }

    pub fn add_name(&mut self, name: &str, id: &str) {
        self.by_name.entry(words(name)).or_default().insert(id.to_owned());
    }

    pub fn add_git_login(&mut self, row: Row<'_>, id: &str) {
        let logins = ["git login", "github", "github username"].map(|column| row.get(column));
        for login in logins.into_iter().filter(|login| !login.is_empty()) {
            let login = login.trim_start_matches('@').to_lowercase();
            self.by_git_login.entry(login).or_default().insert(id.to_owned());
        }
    }

    pub fn get(&self, account: &Account) -> Option<&Enrolment> {
        self.by_account.get(account)
    }

    pub fn has_gradebook(&self, lms: Lms) -> bool {
        self.systems.contains(&lms)
    }

    /// The student's row in a gradebook of `lms`, or with `None` in any.
    pub fn row_of(&self, id: &str, lms: Option<Lms>) -> Option<&Member> {
        let mut accounts = self.accounts.get(&id.to_lowercase())?.iter();
        let account = accounts.find(|account| lms.is_none_or(|lms| account.lms == lms))?;
        Some(&self.get(account)?.member)
    }

    /// The rows of a Moodle worksheet with this `Group`.
    pub fn team(&self, name: &str) -> Vec<&Enrolment> {
        let name = key(name);
        let rows = self.teams.get(&name).into_iter().flatten().filter_map(|a| self.get(a));
        rows.filter(|row| row.member.group.as_deref().is_some_and(|own| key(own) == name)).collect()
    }

    /// The one student of this name, with its words in any order.
    pub fn named(&self, name: &str) -> Option<&String> {
        only(self.by_name.get(&words(name)).filter(|_| !key(name).is_empty())?)
    }

    /// The student whose git login is the longest that a clone's name ends in, as in `lab-login`.
    pub fn cloned_as(&self, name: &str) -> Option<&String> {
        let name = name.to_lowercase();
        let starts = [0].into_iter().chain(name.match_indices(['-', '_']).map(|(at, _)| at + 1));
        only(starts.into_iter().find_map(|start| self.by_git_login.get(&name[start..]))?)
    }
}

impl Enrolment {
    /// Whether the name in a download could be this row's, rather than a group's or someone else's.
    /// Each LMS drops some characters, and an unpacker may garble those outside ASCII.
    pub fn could_be_called(&self, label: &str) -> bool {
        let ascii =
            |text: &str| text.replace(|c: char| !c.is_ascii_alphabetic(), "").to_lowercase();
        let (name, whole) = (&self.member.name, key(label));
        // A blind worksheet has `Participant 7` for a name.
        name.is_empty()
            || name.ends_with(&self.member.account.id)
            || words(name).iter().any(|word| whole.contains(word))
            || (!ascii(label).is_empty() && ascii(label) == ascii(name))
    }
}

fn only(ids: &BTreeSet<String>) -> Option<&String> {
    ids.first().filter(|_| ids.len() == 1)
}

fn words(name: &str) -> Vec<String> {
    let words = name.split([' ', ',', '_']).map(key).filter(|word| !word.is_empty());
    let mut words: Vec<String> = words.collect();
    words.sort();
    words
}
