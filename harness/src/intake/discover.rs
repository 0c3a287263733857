//! Sorting the contents of a submissions folder into parcels.

use std::collections::{BTreeMap, BTreeSet};

use super::archive::{self, WHOLE_CLASS};
use super::files::{Content, Entry, Fault, Reader};
use super::identify::Identifier;
use super::parcel::{Arrival, Parcel};
use super::{Policy, Register, Scratch, mail, names, receipt};
use crate::lms::{Download, Gradebook, Lms};

/// How many folders and archives deep a bulk download may lie.
const DEEPEST_BUNDLE: usize = 4;

pub struct Discovery<'a> {
    pub policy: &'a Policy,
    /// Grows by the gradebooks that lie among the submissions.
    pub register: Register,
    pub scratch: &'a Scratch,
    pub parcels: Vec<Parcel>,
    pub warnings: Vec<String>,
}

/// A file, or a folder with all below it, by its name. A folder's name ends in `/`.
type Items = BTreeMap<String, Vec<Entry>>;

/// A folder or archive that holds several students' work, such as `submissions/` itself.
struct Bundle {
    origin: String,
    items: Items,
}

impl Discovery<'_> {
    pub fn sort(&mut self, entries: Vec<Entry>) {
        let mut bundles = Vec::new();
        self.open(String::new(), entries, 0, &mut bundles);
        // Only now is every gradebook known, wherever it lay.
        for Bundle { origin, items } in bundles {
            let first = self.parcels.len();
            self.sort_bundle(&origin, items);
            for parcel in &mut self.parcels[first..] {
                parcel.is_backup |= names::says_backup(&origin);
            }
        }
    }

    fn who(&self) -> Identifier<'_> {
        Identifier { policy: self.policy, register: &self.register }
    }

    fn open(
        &mut self,
        origin: String,
        entries: Vec<Entry>,
        depth: usize,
        bundles: &mut Vec<Bundle>,
    ) {
        let mut items = Items::new();
        for (name, entries) in by_top_name(entries) {
            let lower = name.to_lowercase();
            if name.starts_with('.') && name != "../"
                || lower.starts_with("readme")
                || lower == "table_of_contents"
            {
                continue;
            } else if self.read_gradebook(&origin, &entries[0]) {
                continue;
            }
            match (depth < DEEPEST_BUNDLE).then(|| self.as_bundle(&name, &entries)).flatten() {
                Some(inner) => {
                    let origin = format!("{origin}{}/", name.trim_end_matches('/'));
                    self.open(origin, inner, depth + 1, bundles);
                }
                None => drop(items.insert(name, entries)),
            }
        }
        bundles.push(Bundle { origin, items });
    }

    fn read_gradebook(&mut self, origin: &str, file: &Entry) -> bool {
        let is_table = ["csv", "xls", "tsv"].contains(&names::extension(&file.path).as_str());
        let is_loose = !file.path.contains('/') && self.download(&file.path).is_none();
        let Some(path) = file.file().filter(|_| is_table && is_loose) else { return false };
        match Gradebook::read(path) {
            Ok(Some(gradebook)) => {
                for member in gradebook.members() {
                    self.register.join(&member, self.policy);
                }
            }
            _ if !self.who().in_name(&file.path).is_empty() => return false,
            Ok(None) => {
                self.warnings.push(format!("{origin}{} is not a gradebook: ignored", file.path))
            }
            Err(error) => {
                let line = error.line.map(|line| format!(":{line}")).unwrap_or_default();
                self.warnings.push(format!("{origin}{}{line} {}: ignored", file.path, error.cause));
            }
        }
        true
    }

    fn download(&self, name: &str) -> Option<Download> {
        // `u1234567_2026_10_final.zip` has the shape of a Canvas name, but is not one.
        let download = Download::parse(name.trim_end_matches('/'))?;
        let is_own_name = download.account.lms == Lms::Canvas
            && (name.ends_with('/')
                || self
                    .who()
                    .within(&download.label)
                    .iter()
                    .any(|id| id.contains(|c: char| c.is_ascii_digit())))
            && self.register.enrolment(&download.account).is_none();
        (!is_own_name).then_some(download)
    }

    /// The files inside, if this folder or archive holds hand-ins rather than being one.
    fn as_bundle(&self, name: &str, entries: &[Entry]) -> Option<Vec<Entry>> {
        let stem = name.strip_suffix('/').unwrap_or_else(|| names::stem(name));
        let is_id =
            self.who().within(stem).iter().any(|id| {
                id.eq_ignore_ascii_case(stem) && id.contains(|c: char| c.is_ascii_digit())
            });
        if is_id || name.ends_with(receipt::ATTEMPTS) || self.download(name).is_some() {
            return None;
        }
        let has_id = !self.who().in_name(name).is_empty();
        if name.ends_with('/') {
            let inner = inside(name, entries.to_vec());
            return self.holds_hand_ins(&inner, has_id, 0).then_some(inner);
        }
        let mut reader = Reader::default();
        let packed = Some(&entries[0]).filter(|_| names::is_archive(name))?;
        let listing = archive::list(packed, &WHOLE_CLASS, &mut reader, self.scratch).ok()?;
        let unpack = |entry: Entry| match entry.content {
            Content::Zipped { .. } => {
                let content = match entry.size > archive::ONE_STUDENT.packed {
                    true => Err(archive::past_limit(
                        &entry.path,
                        "is larger than",
                        archive::ONE_STUDENT.packed,
                    )),
                    // Damage to the download is no student's doing.
                    false => reader.unpack(&entry, self.scratch).map_err(|error| {
                        Fault::Ours(format!(
                            "{} could not be taken from {name}: {error}",
                            entry.path
                        ))
                    }),
                };
                Entry { content: content.map_or_else(Content::Faulty, Content::File), ..entry }
            }
            _ => entry,
        };
        let is_bundle = self.holds_hand_ins(&listing.entries, has_id, 0);
        is_bundle.then(|| listing.entries.into_iter().map(unpack).collect())
    }

    /// Something named after a student needs an LMS's names inside before it is taken for a bundle.
    fn holds_hand_ins(&self, entries: &[Entry], has_id: bool, depth: usize) -> bool {
        let items = by_top_name(entries.to_vec());
        let downloads = items.keys().filter_map(|name| self.download(name));
        let accounts: BTreeSet<_> = downloads.map(|download| download.account).collect();
        if accounts.len() > usize::from(has_id) || has_id {
            return accounts.len() > usize::from(has_id);
        }
        let ids: BTreeSet<String> =
            items.keys().flat_map(|name| self.who().in_name(name)).collect();
        let archives = items.keys().filter(|name| names::is_archive(name)).count();
        let is_post = |name: &String| {
            ["eml", "mbox"].contains(&names::extension(name).as_str())
                || name == "mbox"
                || name.ends_with(receipt::ATTEMPTS)
        };
        let mut folders = items.iter().filter(|(name, _)| name.ends_with('/'));
        ids.len() > 1
            || archives > 1
            || (archives == 1 && ids.len() == 1)
            || items.keys().any(is_post)
            || (depth < DEEPEST_BUNDLE
                && ids.is_empty()
                && folders.any(|(name, all)| {
                    self.holds_hand_ins(&inside(name, all.clone()), false, depth + 1)
                }))
    }

    fn sort_bundle(&mut self, bundle: &str, mut items: Items) {
        self.sort_receipts(bundle, &mut items);
        // Files that arrived together under one student's name make one parcel.
        let mut grouped: BTreeMap<String, Parcel> = BTreeMap::new();
        for (name, entries) in items {
            let origin = format!("{bundle}{}", name.trim_end_matches('/'));
            let (group, parcel) = if let Some(download) = self.download(&name) {
                let Download { account, time, flagged_late, .. } = &download;
                (
                    format!("{account} {time:?} {flagged_late}"),
                    self.downloaded(download, &name, entries),
                )
            } else if !name.ends_with('/') && mail::is_mail(&entries[0]) {
                self.sort_mail(&entries[0], origin);
                continue;
            } else {
                let owner = self.who().of_item(&name);
                if owner.is_none() && names::is_document(&name) {
                    self.warnings
                        .push(format!("{origin} has no student id and is not work: ignored"));
                    continue;
                }
                let is_backup = names::says_backup(&name);
                let group = owner
                    .as_ref()
                    .map_or(format!("/{name}"), |id| format!("{} {is_backup}", id.to_lowercase()));
                (group, Parcel { entries, owner, is_backup, ..Parcel::default() })
            };
            match grouped.get_mut(&group) {
                None => drop(grouped.insert(group, Parcel { origin, ..parcel })),
                Some(first) => {
                    if first.entries.iter().all(|entry| names::is_document(&entry.path)) {
                        first.origin = origin;
                    }
                    first.entries.extend(parcel.entries);
                    first.findings.extend(parcel.findings);
                }
            }
        }
        self.parcels.extend(grouped.into_values());
    }

    fn sort_receipts(&mut self, bundle: &str, items: &mut Items) {
        let folders: Vec<_> =
            items.extract_if(.., |name, _| name.ends_with(receipt::ATTEMPTS)).collect();
        for (folder, entries) in folders {
            let typed = folder.trim_end_matches(receipt::ATTEMPTS);
            let id = self.who().exactly(typed);
            let copy = format!("{typed}.zip");
            let copy_hash = items.get(&copy).and_then(|copy| receipt::hash_of(&copy[0]).ok());
            for (name, files) in by_top_name(inside(&folder, entries)) {
                if name.starts_with('.') || !name.ends_with('/') {
                    continue;
                }
                let (parcel, hash) = receipt::attempt(typed, inside(&name, files), self.policy);
                if hash.is_some() && hash == copy_hash {
                    items.remove(&copy);
                }
                let origin = format!("{bundle}{folder}{}", name.trim_end_matches('/'));
                self.parcels.push(Parcel { origin, owner: id.clone(), ..parcel });
            }
        }
    }

    fn sort_mail(&mut self, file: &Entry, origin: String) {
        match mail::read(file, &origin, self.who(), self.scratch) {
            Ok(parcels) => {
                for parcel in parcels {
                    match parcel.entries.is_empty() && parcel.owner.is_none() {
                        true => self.warnings.push(format!(
                            "{} has no attachment and no student id: ignored",
                            parcel.origin
                        )),
                        false => self.parcels.push(parcel),
                    }
                }
            }
            Err(error) => {
                let mut parcel = Parcel {
                    origin,
                    owner: self.who().in_name(&file.path).pop(),
                    ..Parcel::default()
                };
                parcel.findings.doubt(format!("the mail could not be read: {error}"));
                self.parcels.push(parcel);
            }
        }
    }

    /// Gives the student's files their own names back, and joins the account to an id.
    fn downloaded(&self, download: Download, name: &str, entries: Vec<Entry>) -> Parcel {
        let (accounts, lms) = (download.accounts(), download.account.lms);
        let enrolment = accounts.iter().find_map(|account| self.register.enrolment(account));
        let mut parcel = Parcel {
            owner: enrolment.map(|enrolment| enrolment.id.clone()),
            name: enrolment.map(|enrolment| enrolment.member.name.clone()),
            account: Some(enrolment.map_or(&download.account, |e| &e.member.account).clone()),
            ..Parcel::default()
        };
        if lms == Lms::Blackboard && parcel.owner.is_none() {
            let listed = accounts.iter().find_map(|account| self.register.student(&account.id));
            parcel.owner =
                listed.map(|s| s.id.clone()).or_else(|| self.who().exactly(&download.account.id));
        }
        let time = download.time.map(Ok).or_else(|| enrolment?.member.submitted.clone());
        let has_deadline = self.policy.deadline.is_some();
        match time {
            Some(Ok(time)) => parcel.arrival = Arrival::At(time.earliest_in(&self.policy.zone())),
            Some(Err(why)) if has_deadline => {
                parcel.findings.doubt(format!("Moodle's time of hand-in {why}"))
            }
            _ if download.flagged_late => parcel.arrival = Arrival::FlaggedLate,
            None if lms == Lms::Moodle && has_deadline => {
                parcel
                    .findings
                    .remark("no Moodle worksheet gives its time, so it counts as on time");
            }
            _ => {}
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
}

fn by_top_name(entries: Vec<Entry>) -> Items {
    let mut items = Items::new();
    for entry in entries {
        if let Some(top) = entry.path.split_inclusive('/').next() {
            items.entry(top.to_owned()).or_default().push(entry);
        }
    }
    items
}

/// The entries of the folder `name`, with paths relative to it.
fn inside(name: &str, entries: Vec<Entry>) -> Vec<Entry> {
    let relative = |entry: Entry| Entry { path: entry.path[name.len()..].to_owned(), ..entry };
    entries.into_iter().map(relative).filter(|entry| !entry.path.is_empty()).collect()
}
