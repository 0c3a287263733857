//! Intake's notes, less what they say of other students.

use crate::results::{HandInStatus, Student};

pub fn of(student: &Student, class: &[Student]) -> Vec<String> {
    // The notes on a doubtful or absent hand-in are about who else it might be.
    if matches!(student.standing, HandInStatus::Missing | HandInStatus::NeedsAttention) {
        return Vec::new();
    }
    let others =
        || class.iter().filter(|other| other.author() != student.author()).map(|it| &it.id);
    student.record.notes.iter().map(|note| without_ids(note, others())).collect()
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
