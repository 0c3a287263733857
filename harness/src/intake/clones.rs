//! A folder of git clones, one for each student or group. A commit's date is whatever its author
//! says, so a clone has no time.

use super::delivery::Unjoined;
use super::files::{Entry, Items, inside};
use super::identify::Identifier;
use super::parcel::Parcel;
use super::{Layout, names};

/// Whether the folder has a `.git`, or is the student kit, as a clone is after being zipped.
pub fn is_clone(name: &str, entries: &[Entry]) -> bool {
    let is_kit = |entry: &Entry| entry.path.strip_prefix(name) == Some("assignment.toml");
    name.ends_with('/') && (entries.iter().any(is_kit) || has_git(entries))
}

/// Listings leave `.git` out, so it is looked for on the disk.
fn has_git(entries: &[Entry]) -> bool {
    let folder = entries.iter().find_map(|entry| {
        let depth = entry.path.matches('/').count();
        entry.file().filter(|file| depth > 0 && file.ends_with(&entry.path))?.ancestors().nth(depth)
    });
    folder.is_some_and(|folder| folder.join(".git").exists())
}

pub fn are_among(items: &Items) -> bool {
    items.iter().filter(|(name, entries)| is_clone(name, entries)).nth(1).is_some()
}

/// Whether these are several students' clones. Where any name can be an id, two kits may as well
/// be one student's drafts.
pub fn are_a_class(items: &Items, who: Identifier<'_>) -> bool {
    let is_known = |name: &String| {
        who.roster.enrolments.cloned_as(names::item_stem(name)).is_some()
            || !who.in_name(name).is_empty()
    };
    are_among(items)
        && (who.policy.student_id.is_set()
            || items.iter().any(|(name, entries)| has_git(entries) || is_known(name)))
}

/// Something that lies in the submissions folder, as a parcel. A clone's name and the kit within it
/// are the course's doing, so they are not held against the student.
pub fn parcel(
    name: &str,
    mut entries: Vec<Entry>,
    is_among_clones: bool,
    who: Identifier<'_>,
    layout: &Layout,
) -> Parcel {
    let stem = name.strip_suffix('/').filter(|stem| who.roster.student(stem).is_none());
    let by_login = stem.and_then(|stem| who.roster.enrolments.cloned_as(stem)).cloned();
    let is_clone = is_clone(name, &entries);
    let by_group = || {
        let mut ends = name.match_indices('-').map(|(at, _)| names::item_stem(&name[at + 1..]));
        let group = ends.find_map(|end| who.roster.groups.named(end))?;
        group.members.first().filter(|_| is_clone && who.in_name(name).is_empty()).cloned()
    };
    let is_checked_out = by_login.is_some() || has_git(&entries);
    let owner = by_login.or_else(by_group).or_else(|| who.of_item(name));
    let mut parcel = Parcel::default();
    if owner.is_none() && is_clone && is_among_clones {
        parcel.delivery.unjoined = Some(Unjoined::settled_by(
            "no student is known for this clone: put its login in the `git_login` column of \
             roster.csv, or rename it to end in the id"
                .to_owned(),
        ));
    } else if owner.is_some() && is_checked_out {
        entries = inside(name, entries);
        let is_ours = |top: &str| names::KIT_FOLDERS.contains(&top) && !layout.covers(top);
        if entries.iter().any(|entry| entry.path == "assignment.toml") {
            entries.retain(|entry| !is_ours(entry.top_name().trim_end_matches('/')));
        }
    }
    Parcel { owner, entries, ..parcel }
}
