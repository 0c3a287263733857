//! The file that is handed back to a student: their own work, and nothing else.

use super::student::{self, Material, PageLimits, SourceExtent};
use super::templates::Templates;
use crate::results::{
    Audience, Case, Disclosure, HandInStatus, Hidden, Performance, Results, Student,
};

const MOST_BYTES: usize = 1 << 20;

/// Tried in turn, until the page fits.
const LIMITS: [PageLimits; 5] = [
    PageLimits::AMPLE,
    PageLimits { longest: 8000, clips: 500 << 10, source: SourceExtent::Whole },
    PageLimits { longest: 4000, clips: 500 << 10, source: SourceExtent::NearRemarks },
    PageLimits { longest: 400, clips: 200 << 10, source: SourceExtent::Nothing },
    PageLimits { longest: 100, clips: 0, source: SourceExtent::Nothing },
];

pub fn render(
    templates: &Templates,
    results: &Results,
    student: &Student,
    material: &Material,
    disclosure: &Disclosure,
) -> anyhow::Result<String> {
    let student = disclosure.censor(results, student);
    let mut page = String::new();
    for (index, limits) in LIMITS.into_iter().enumerate() {
        let mut view = student::view(results, &student, material, Audience::Everyone, limits);
        view.abridged = index > 0;
        page = templates.render("student.html", &student.id, &view)?;
        if page.len() < MOST_BYTES {
            break;
        }
    }
    Ok(page)
}

impl Disclosure {
    /// The record with all that is not the student's to see taken out, so that no template can
    /// show it by mistake.
    fn censor(&self, results: &Results, student: &Student) -> Student {
        let mut student = student.clone();
        // The notes on a doubtful or absent hand-in are about who else it might be.
        if matches!(student.standing, HandInStatus::Missing | HandInStatus::NeedsAttention) {
            student.record.notes.clear();
        }
        let others =
            || results.students.iter().map(|other| &other.id).filter(|id| **id != student.id);
        for note in &mut student.record.notes {
            *note = without_ids(note, others());
        }
        if self.hidden == Hidden::Scores {
            student
                .exercises
                .iter_mut()
                .flat_map(|answer| &mut answer.performance)
                .for_each(conceal);
        }
        student
    }
}

/// Leaves of each hidden case only its score. Its name goes too: a test's name can give it away.
fn conceal(performance: &mut Performance) {
    // A table may draw on any case.
    if performance.cases.iter().any(|case| case.hidden) {
        performance.tables.clear();
    }
    for (number, case) in (1..).zip(performance.cases.iter_mut().filter(|case| case.hidden)) {
        let name = format!("case {number}");
        for measure in performance.measures.iter_mut().filter(|measure| measure.name == case.name) {
            measure.name.clone_from(&name);
        }
        *case =
            Case { name, hidden: true, score: case.score, weight: case.weight, ..Case::default() };
    }
}

/// `note` with each of `ids` replaced, where it stands as a word, in any letter case.
fn without_ids<'a>(note: &str, ids: impl Iterator<Item = &'a String>) -> String {
    let (mut note, mut lower) = (note.to_owned(), note.to_ascii_lowercase());
    for id in ids.map(|id| id.to_ascii_lowercase()) {
        let is_word = |at: &usize| {
            !lower[..*at].ends_with(char::is_alphanumeric)
                && !lower[at + id.len()..].starts_with(char::is_alphanumeric)
        };
        let found: Vec<usize> =
            lower.match_indices(&id).map(|(at, _)| at).filter(is_word).collect();
        for at in found.into_iter().rev() {
            for text in [&mut note, &mut lower] {
                text.replace_range(at..at + id.len(), "[another id]");
            }
        }
    }
    note
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_ids_are_taken_out_of_a_note() {
        let ids = ["u12".to_owned(), "ab".to_owned()];
        assert_eq!(
            without_ids("é U12_and_u123.zip, about u12", ids.iter()),
            "é [another id]_and_u123.zip, about [another id]"
        );
    }
}
