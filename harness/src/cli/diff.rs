//! `botmark diff`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;

use super::{Global, graded, nearby};
use crate::base::terminal::{plain_line, show};
use crate::moderation::{Change, changes};
use crate::publication::locate;
use crate::results;

#[derive(clap::Args)]
pub struct Diff {
    /// A results.json, its folder, or a publication's number [default: the latest publication, or
    /// else the grading before the last]
    before: Option<PathBuf>,
    /// Likewise [default: the course's reports/results.json]
    after: Option<PathBuf>,
}

impl Diff {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let after = find_results(self.after.as_deref(), global)?;
        let new = graded::figures(&after)?;
        let before = match self.before.as_deref() {
            None => baseline(&global.root()?, &after)?,
            given => find_results(given, global)?,
        };
        let old = graded::figures(&before)?;

        let mut lines = vec![format!("From {} to {}", nearby(&before), nearby(&after))];
        lines.extend(old.other_terms(&new).iter().map(|term| format!("course changed: {term}")));
        let tools = old.provenance.other_tools(&new.provenance);
        lines.extend(tools.iter().map(|tool| format!("tools changed: {tool}")));
        let changes = changes(&old, &new);
        for Change { id, before, after, reasons } in &changes {
            let total = if before == after {
                format!("still {after}")
            } else {
                format!("{before} -> {after}")
            };
            lines.push(format!("{id}: {total}"));
            lines.extend(reasons.iter().map(|reason| format!("  {reason}")));
        }
        lines.push(match changes.iter().filter(|change| change.before != change.after).count() {
            0 if changes.is_empty() => "No mark moved.".to_owned(),
            0 => "No total moved.".to_owned(),
            1 => "1 total moved.".to_owned(),
            moved => format!("{moved} totals moved."),
        });
        show(&lines.iter().map(|line| plain_line(line) + "\n").collect::<String>())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn find_results(given: Option<&Path>, global: &Global) -> anyhow::Result<PathBuf> {
    match given.filter(|given| !given.is_dir()).and_then(|given| given.to_str()?.parse().ok()) {
        Some(number) => Ok(locate::numbered(&global.root()?, number).join(results::FILE)),
        None => graded::path(given, global),
    }
}

fn baseline(course: &Path, after: &Path) -> anyhow::Result<PathBuf> {
    if let Some(publication) = locate::current(course)? {
        return Ok(publication.join(results::FILE));
    }
    let previous = after.with_file_name(results::PREVIOUS);
    ensure!(
        previous.is_file(),
        "nothing is published, and no earlier grading differs from this one\n  fix: name the results to compare with, as in `botmark diff OLD/results.json`"
    );
    Ok(previous)
}
