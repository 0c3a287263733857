//! The whole class, or one self-test, from files to submissions.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use rayon::prelude::*;

use super::attempts::{Attempt, Choice, choose};
use super::discover::Discovery;
use super::examine::examine;
use super::files::{Entry, list_folder};
use super::findings::Findings;
use super::identify::{Identifier, check_wrapping};
use super::parcel::Parcel;
use super::{
    Intake, Layout, Policy, Record, Register, Scratch, Standing, Submission, Work, ids, names,
};
use crate::input::{InputError, key};

/// Reads a folder of hand-ins, or one bulk download or mailbox. Nothing is written there.
pub fn collect(
    submissions: &Path,
    policy: &Policy,
    register: &Register,
    layout: &Layout,
) -> anyhow::Result<Intake> {
    let scratch = scratch()?;
    let mut discovery = Discovery {
        policy,
        register: register.clone(),
        scratch: &scratch,
        parcels: Vec::new(),
        warnings: register.warnings.clone(),
    };
    discovery.sort(list(submissions, false)?);
    let Discovery { register, parcels, mut warnings, .. } = discovery;
    let who = Identifier { policy, register: &register };
    let opened: Vec<Attempt> =
        parcels.into_par_iter().map(|p| open(p, who, layout, &scratch)).collect();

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
    let absent = register.students().filter(|s| !by_student.contains_key(&s.id.to_lowercase()));
    let mut absent: Vec<Submission> = absent.map(|student| missing(&student.id)).collect();
    let has_roster = register.students().next().is_some();
    let mut class = Vec::new();
    for (id, attempts) in by_student.into_values() {
        let Some(mut choice) = choose(&id, attempts, policy, &register) else { continue };
        if has_roster && register.student(&id).is_none() {
            let near = point_out(&[&id], &choice.record.origin, &mut absent);
            choice.findings.remark(format!("{id} is not on the roster{near}"));
            warnings.push(format!("{id} handed in work but is not on the roster{near}"));
        }
        class.push(submission(id, choice, policy));
    }
    for attempt in strangers {
        let id = stand_in(&attempt.parcel.origin, &class);
        let Some(mut choice) = choose(&id, vec![attempt], policy, &register) else { continue };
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
        class.push(submission(id, choice, policy));
    }
    class.extend(absent);
    class.sort_by(|a, b| a.id.cmp(&b.id));
    class.iter_mut().for_each(|submission| add_roster_details(submission, &register));
    warnings.extend(loose_ends(&class, policy, &register));
    Ok(Intake { submissions: class, warnings })
}

/// Reads one folder, archive or file for a self-test, which needs no id and knows no deadline.
pub fn single(path: &Path, policy: &Policy, layout: &Layout) -> anyhow::Result<Intake> {
    let is_kit = path.join("assignment.toml").is_file();
    let mut entries = list(path, is_kit)?;
    if is_kit {
        // `submit` packs only the work, so the kit's own files and earlier zips are not extras.
        let is_work = |path: &str| {
            path.contains('/')
                || !(names::is_document(path)
                    || names::is_archive(path)
                    || path.starts_with("botmark"))
        };
        entries.retain(|entry| is_work(&entry.path));
    } else if path.is_file()
        && layout.files.iter().all(|f| names::extension(f) != "zip")
        && !names::is_archive(&entries[0].path)
    {
        entries.extend(siblings(path, layout));
    }
    let name = std::path::absolute(path)
        .ok()
        .and_then(|p| Some(p.file_name()?.to_string_lossy().into_owned()));
    let origin = name.unwrap_or_default();
    let who = Identifier { policy, register: &Register::default() };
    let named = if path.is_dir() { format!("{origin}/") } else { origin.clone() };
    let owner =
        who.of_item(&named).filter(|_| policy.student_id.is_set() || names::is_archive(&named));
    let parcel = Parcel { origin: origin.clone(), entries, owner, ..Parcel::default() };
    let Attempt { parcel, mut contents } = open(parcel, who, layout, &scratch()?);
    if parcel.owner.is_none() && names::is_archive(&named) {
        contents
            .findings
            .remark(format!("{origin} must be named after your student id to be handed in"));
    }
    let record = Record { origin, ..Record::default() };
    let choice = Choice { name: None, record, findings: contents.findings, work: contents.work };
    let id = parcel.owner.unwrap_or_else(|| "you".to_owned());
    Ok(Intake { submissions: vec![submission(id, choice, policy)], warnings: Vec::new() })
}

/// The modules beside a lone source file, without which it would not compile.
fn siblings(file: &Path, layout: &Layout) -> Vec<Entry> {
    let text = crate::input::read_text(file, super::reach::SOURCE_BYTES).unwrap_or_default();
    let folder =
        file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut found = Vec::new();
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        let Ok(entry) = Entry::on_disk(&path) else { continue };
        let is_entry_file = layout.files.iter().any(|f| names::file_name(f) == entry.path);
        let is_named = text.contains(&format!("mod {};", names::stem(&entry.path)))
            || text.contains(&format!("\"{}", entry.path));
        if !is_named || is_entry_file || path.file_name() == file.file_name() {
            continue;
        } else if path.is_dir() {
            let inside =
                |inner: Entry| Entry { path: format!("{}/{}", entry.path, inner.path), ..inner };
            found.extend(list_folder(&path, false).into_iter().map(inside));
        } else if path.is_file() {
            found.push(entry);
        }
    }
    found
}

fn scratch() -> anyhow::Result<Scratch> {
    let folder = tempfile::Builder::new().prefix("botmark-intake").tempdir();
    folder.map(Arc::new).context("cannot make a temporary folder for intake")
}

fn list(path: &Path, is_kit: bool) -> Result<Vec<Entry>, InputError> {
    let listed = match path.is_dir() {
        true => path.read_dir().map(|_| list_folder(path, is_kit)),
        false => Entry::on_disk(path).map(|entry| vec![entry]),
    };
    let cause = |error| format!("cannot be read: {error}");
    listed.map_err(|error| {
        InputError::new(path, None, cause(error), "check the path and its permissions")
    })
}

fn open(mut parcel: Parcel, who: Identifier<'_>, layout: &Layout, scratch: &Scratch) -> Attempt {
    let mut contents = examine(&parcel.entries, layout, scratch);
    parcel.owner = who.owner(&parcel, &contents.roots, &mut contents.findings);
    if let Some(id) = &parcel.owner {
        check_wrapping(id, &contents.roots, &mut contents.findings);
    }
    Attempt { parcel, contents }
}

fn submission(id: String, choice: Choice, policy: &Policy) -> Submission {
    let Choice { name, record, findings, work } = choice;
    let standing = findings.standing(policy.strict);
    let record = Record { notes: Findings::into_notes(findings, policy.strict), ..record };
    Submission { id, name, standing, record, work }
}

fn missing(id: &str) -> Submission {
    let record = Record { notes: vec!["nothing was handed in".to_owned()], ..Record::default() };
    Submission {
        id: id.to_owned(),
        name: None,
        standing: Standing::Missing,
        record,
        work: Work::default(),
    }
}

fn add_roster_details(submission: &mut Submission, register: &Register) {
    let Some(student) = register.student(&submission.id) else { return };
    submission.name = student.name.clone().or(submission.name.take());
    submission.record.email = student.email.clone();
    submission.record.account = submission.record.account.take().or(student.account.clone());
}

/// Notes on each absent student whose id nearly matches one `typed`, and gives a clause naming them.
fn point_out(typed: &[&str], origin: &str, absent: &mut [Submission]) -> String {
    let mut near = Vec::new();
    for student in absent.iter_mut().filter(|s| typed.iter().any(|t| ids::nearly_equal(t, &s.id))) {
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
fn loose_ends(class: &[Submission], policy: &Policy, register: &Register) -> Vec<String> {
    let extensions = register.extensions().map(|e| (format!("extensions.csv:{}", e.line), &e.id));
    let backups = policy.use_backup.iter().map(|id| ("`use_backup`".to_owned(), id));
    let mut warnings = Vec::new();
    for (place, id) in extensions.chain(backups) {
        if class.iter().all(|known| !known.id.eq_ignore_ascii_case(id)) {
            let near = class.iter().find(|known| ids::nearly_equal(id, &known.id));
            let near = near.map(|known| format!(" (near match: {})", known.id)).unwrap_or_default();
            warnings.push(format!("{place}: {id} is not in the class{near}"));
        }
    }
    if policy.time_zone.is_none() && policy.deadline.is_some_and(|deadline| deadline.is_local()) {
        warnings.push("[intake] has no `time_zone`, so the deadline is taken as UTC".to_owned());
    }
    warnings
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;

    #[test]
    fn a_folder_and_a_zip_give_the_same_sources() {
        let folder = tempfile::tempdir().unwrap();
        let files =
            [("code/bot.rs", "mod map;\r\n"), ("code/map.rs", ""), ("documentation/a.md", "A")];
        let mut zip = zip::ZipWriter::new(fs::File::create(folder.path().join("b2.zip")).unwrap());
        for (path, text) in files {
            let file = folder.path().join("a1").join(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
            zip.start_file(format!("b2/{path}"), zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        let (policy, layout) = (Policy::default(), Layout { files: vec!["code/bot.rs".into()] });
        let mut all =
            collect(folder.path(), &policy, &Register::default(), &layout).unwrap().submissions;
        for name in ["a1", "b2.zip"] {
            all.extend(single(&folder.path().join(name), &policy, &layout).unwrap().submissions);
        }
        assert_eq!(all.iter().map(|s| &s.id).collect::<Vec<_>>(), ["a1", "b2", "you", "b2"]);
        for Submission { standing, record, work, .. } in all {
            assert_eq!((standing, record.notes), (Standing::Accepted, vec![]));
            let sources =
                [("code/bot.rs".into(), "mod map;\n".into()), ("code/map.rs".into(), "".into())];
            assert_eq!(work.sources().unwrap(), sources.into());
            assert_eq!(work.read_document("documentation/a.md").unwrap(), b"A");
        }
    }
}
