//! One folder, archive or file for a self-test, which needs no id and knows no deadline.

use std::path::Path;

use super::attempts::{Attempt, Choice};
use super::files::{self, Content, Entry};
use super::identify::Identifier;
use super::parcel::Parcel;
use super::reach::SOURCE_BYTES;
use super::{Layout, Policy, Roster, Submission, names};
use crate::base::input::read_text;
use crate::results::HandIn;

/// Gives the work whenever it can be found, with notes on what real intake would make of it.
pub fn single(path: &Path, policy: &Policy, layout: &Layout) -> anyhow::Result<Submission> {
    let is_kit = path.join("assignment.toml").is_file();
    let mut entries = files::list(path, is_kit)?;
    let origin = files::name_of(path);
    let named = if path.is_dir() { format!("{origin}/") } else { origin.clone() };
    if is_kit {
        // The zip of an earlier `submit` is no rival, and a link to the binary is no offence.
        let is_link = |entry: &Entry| matches!(entry.content, Content::Faulty(_));
        entries.retain(|e| layout.covers(&e.path) || !(is_link(e) || names::is_archive(&e.path)));
    } else if path.is_dir() && layout.is_found_in(&entries) {
        entries.retain(|entry| !names::is_archive(entry.top_name()));
    } else if path.is_file() && !names::is_archive(&named) {
        entries.extend(siblings(path, layout));
    }
    let who = Identifier { policy, roster: &Roster::default() };
    let can_be_id = policy.student_id.is_set() || names::is_archive(&named);
    let owner = who.of_item(&named).filter(|_| can_be_id);
    let parcel = Parcel { entries, owner, ..Parcel::default() };
    let Attempt { parcel, mut contents } =
        Attempt::open(parcel, who, layout, &files::new_scratch()?);
    if parcel.owner.is_none() && names::is_archive(&named) {
        contents.findings.remark(format!("to hand in {origin}, name it after your student id"));
    }
    let record = HandIn { origin, ..HandIn::default() };
    let choice = Choice {
        name: None,
        record,
        findings: contents.findings,
        work: contents.work,
        arrival: parcel.arrival,
        has_work: contents.hash.is_some(),
    };
    let id = parcel.owner.unwrap_or_else(|| "you".to_owned());
    Ok(choice.into_submission(id, policy))
}

/// The modules beside a lone source file, without which it would not compile.
fn siblings(file: &Path, layout: &Layout) -> Vec<Entry> {
    let text = read_text(file, SOURCE_BYTES).unwrap_or_default();
    let folder = std::path::absolute(file).unwrap_or_default().with_file_name("");
    let mut found = Vec::new();
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        let Ok(entry) = Entry::on_disk(&path) else { continue };
        let is_entry_file = layout.files.iter().any(|f| names::file_name(f) == entry.path);
        let is_named = text.contains(&format!("mod {};", names::stem(&entry.path)))
            || text.contains(&format!("\"{}", entry.path))
            || text.contains(&format!("\"{}.h", names::stem(&entry.path)));
        if !is_named || is_entry_file || path.file_name() == file.file_name() {
            continue;
        } else if path.is_dir() {
            found
                .extend(files::list_folder(&path, false).into_iter().map(|f| f.below(&entry.path)));
        } else if path.is_file() {
            found.push(entry);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::results::HandInStatus;

    #[test]
    fn a_kit_its_code_folder_and_its_entry_file_give_the_same_work() {
        let kit = tempfile::tempdir().unwrap();
        let ours =
            ["assignment.toml", "README.md", "a1.zip", "starter/code/bot.rs", "tests/bot.rs"];
        let work = [("code/bot.rs", "mod map;"), ("code/map.rs", "")];
        for (path, text) in ours.map(|path| (path, "")).into_iter().chain(work) {
            fs::create_dir_all(kit.path().join(names::folder(path))).unwrap();
            fs::write(kit.path().join(path), text).unwrap();
        }
        let policy: Policy = toml::from_str("strict = true\ndeadline = '2001-01-01'").unwrap();
        let layout = Layout { files: vec!["code/bot.rs".into()] };
        for (path, standing) in [
            ("", HandInStatus::Accepted),
            ("code", HandInStatus::Rejected),
            ("code/bot.rs", HandInStatus::Rejected),
        ] {
            let taken = single(&kit.path().join(path), &policy, &layout).unwrap();
            assert_eq!((&*taken.id, taken.standing), ("you", standing), "{:?}", taken.record);
            assert_eq!(
                taken.work.sources().unwrap(),
                work.map(|(a, b)| (a.into(), b.into())).into()
            );
        }
    }
}
