//! Published work that 0.1.0 took in wrongly, and whose mark moves now that it is read properly.

use super::Publication;
use crate::intake::names::some_of;
use crate::results::{Answer, AnswerStatus, HandInStatus, Results, Student};

impl Publication {
    /// Names those whose hand-in seems the same, but is no longer rejected, accepted or broken.
    pub fn misread_warning(&self, now: &Results) -> Option<String> {
        let has_moved =
            |new: &&Student| self.student(&new.id).is_some_and(|old| was_misread(old, new));
        let students = now.students.iter().filter(|_| self.manifest.format == 1 && !self.is_rerun);
        let ids = Vec::from_iter(students.filter(has_moved).map(|student| &student.id));
        (!ids.is_empty()).then(|| {
            format!(
                "published work is now taken in differently, for {}; `botmark diff` says how, and \
                 an override keeps a published mark",
                some_of(&ids)
            )
        })
    }
}

fn was_misread(old: &Student, new: &Student) -> bool {
    let now_compiles = |was: &Answer| {
        let has_same_files =
            |is: &Answer| was.files.iter().all(|(path, hash)| is.files.get(path) == Some(hash));
        was.status == AnswerStatus::CompileError
            && new.answer(&was.name).is_some_and(|is| is.counts() && has_same_files(is))
    };
    let rejected = [old, new].map(|student| student.standing == HandInStatus::Rejected);
    old.record.origin == new.record.origin
        && (rejected[0] != rejected[1] || old.exercises.iter().any(now_compiles))
}
