//! Messages about tests from the solution's `src/`, without the names that they were staged under.

use regex::Regex;

use super::outcome::TestOutcome;
use super::source::text::as_written;
use super::suite::Suite;
use crate::base::Sources;
use crate::base::paths::within;
use crate::results::Place;

const COURSES: &str = "the course's ";

pub fn of_text(text: &str, suite: &Suite, secret: &str) -> String {
    let mut text = as_written(text);
    if let Ok(folder) = Regex::new(&format!(r#"[^\s\["`]*{secret}/"#))
        && !secret.is_empty()
    {
        text = folder.replace_all(&text, COURSES).replace(secret, "");
    }
    let label = if secret.is_empty() { COURSES } else { "" };
    let named = |text: String, (file, origin): (&String, &String)| {
        text.replace(file, &format!("{label}{origin}"))
    };
    suite.origins.iter().fold(text, named)
}

/// `work` is the student's, whose own copy of the test is pointed to where it has one.
pub fn mend(outcome: &mut TestOutcome, suite: &Suite, secret: &str, work: &Sources) {
    outcome.output = of_text(&outcome.output, suite, secret);
    let Some(fault) = &mut outcome.fault else { return };
    fault.message = of_text(&fault.message, suite, secret);
    if let Some(place) = &mut fault.place {
        let file = of_text(&place.file, suite, secret);
        *place = in_work(place, suite, secret, work).unwrap_or(Place { file, line: place.line });
    }
}

/// The student's line that reads like the one at `place`, under the same `fn`.
fn in_work(place: &Place, suite: &Suite, secret: &str, work: &Sources) -> Option<Place> {
    let staged = within(&place.file)?;
    let staged = staged.strip_prefix(secret)?.trim_start_matches('/');
    let file = suite.origins.get(staged).map_or(staged, String::as_str);
    let ours = as_written(suite.sources.get(staged)?);
    let ours = Vec::from_iter(ours.lines().take(place.line).map(str::trim));
    let heading = ours.iter().rfind(|line| line.contains("fn "))?;
    let theirs = (1..).zip(work.get(file)?.lines().map(str::trim));
    let mut below = theirs.skip_while(|(_, line)| line != heading);
    let (line, _) = below.find(|(_, line)| Some(line) == ours.last())?;
    Some(Place { file: file.to_owned(), line })
}
