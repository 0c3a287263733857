//! Telling a folder or archive of many hand-ins from one hand-in.

use std::collections::BTreeSet;

use super::archive::{self, Limits};
use super::discover::Discovery;
use super::files::{Content, Entry, ReadError, Reader, by_top_name, inside};
use super::identify::Identifier;
use super::layout::root_of;
use super::{Layout, clones, download, gradescope, ids, names, receipt};

/// How many folders and archives deep a bulk download may lie.
pub const DEEPEST_BUNDLE: usize = 4;

/// The files inside `name`, if it holds hand-ins rather than being one. `is_alone` says that
/// nothing lies beside it.
pub fn open(
    name: &str,
    entries: &[Entry],
    is_alone: bool,
    discovery: &Discovery<'_>,
) -> Option<Vec<Entry>> {
    let (who, layout, scratch) = (discovery.who(), discovery.layout, discovery.scratch);
    let stem = names::without_copy_number(names::item_stem(name));
    let is_id =
        who.within(stem).iter().any(|id| id.eq_ignore_ascii_case(stem) && !ids::is_word(id));
    if is_id || name.ends_with(receipt::ATTEMPTS) || download::named(name, who).is_some() {
        return None;
    }
    let is_bundle = |inner: &[Entry]| {
        let inner = &Vec::from_iter(inner.iter().filter(|it| !names::in_target(&it.path)).cloned());
        if stem.eq_ignore_ascii_case("submissions") || gradescope::is_export_folder(stem) {
            true
        } else if inner.iter().any(|entry| layout.files.contains(&entry.path)) {
            false
        } else if who.in_name(name).is_empty() {
            let could_be_any_names = is_alone && !who.policy.student_id.is_set();
            holds_hand_ins(inner, who, 0) || (could_be_any_names && has_trees(inner, layout))
        } else {
            // A course's code in a download's name may look like an id.
            accounts_in(inner, who) > 1
        }
    };
    if name.ends_with('/') {
        return Some(inside(name, entries.to_vec())).filter(|inner| is_bundle(inner));
    }
    let mut reader = Reader::default();
    let packed = entries.first().filter(|_| names::is_archive(name))?;
    let listing =
        archive::list(packed, &Limits::for_class(packed.size), &mut reader, scratch).ok()?;
    // Damage to the download is no student's doing.
    let unpack = |entry: Entry| {
        let content = match &entry.content {
            Content::Faulty(ReadError::Refused(why)) => {
                Content::Faulty(ReadError::Ours(why.clone()))
            }
            Content::Zipped { .. } => match reader.unpack(&entry, scratch) {
                Ok(file) => Content::File(file),
                Err(error) => Content::Faulty(ReadError::Ours(format!(
                    "{} could not be taken from {name}: {error}",
                    entry.path
                ))),
            },
            _ => return entry,
        };
        Entry { content, ..entry }
    };
    is_bundle(&listing.entries).then(|| listing.entries.into_iter().map(unpack).collect())
}

/// Whether work lies in several folders side by side.
fn has_trees(entries: &[Entry], layout: &Layout) -> bool {
    let root = |entry| layout.files.iter().find_map(|wanted| root_of(entry, wanted));
    let roots: BTreeSet<&str> = entries.iter().filter_map(|entry| root(&entry.path)).collect();
    roots.first().is_some_and(|first| roots.iter().any(|other| !other.starts_with(first)))
}

fn accounts_in(entries: &[Entry], who: Identifier<'_>) -> usize {
    let names: BTreeSet<&str> = entries.iter().map(Entry::top_name).collect();
    let downloads = names.into_iter().filter_map(|name| download::named(name, who));
    downloads.map(|download| download.account).collect::<BTreeSet<_>>().len()
}

fn holds_hand_ins(entries: &[Entry], who: Identifier<'_>, depth: usize) -> bool {
    let items = by_top_name(entries.to_vec());
    let ids: BTreeSet<String> = items.keys().flat_map(|name| who.in_name(name)).collect();
    let archives = items.keys().filter(|name| names::is_archive(name)).count();
    let is_delivery = |name: &String| {
        ["eml", "mbox"].contains(&names::extension(name).as_str())
            || name == "mbox"
            || gradescope::is_export_folder(name)
            || name.ends_with(receipt::ATTEMPTS)
    };
    let mut folders = items.iter().filter(|(name, _)| name.ends_with('/'));
    let is_wrapper = |(name, all): (&String, &Vec<Entry>)| {
        !names::in_documentation(name) && holds_hand_ins(&inside(name, all.clone()), who, depth + 1)
    };
    accounts_in(entries, who) > 0
        || gradescope::is_export(&items)
        || clones::are_a_class(&items, who)
        || ids.len() + archives > 1
        || items.keys().any(is_delivery)
        || (depth < DEEPEST_BUNDLE && ids.is_empty() && folders.any(is_wrapper))
}
