//! A course as the values that decide its marks.

use std::collections::BTreeMap;

use super::Course;
use crate::results::{BuiltIns, Provenance, ResolvedCourse, Terms};

impl Course {
    /// By exercise, and under the names of [`Provenance::SHARED`].
    pub fn terms(&self) -> BTreeMap<String, Terms> {
        let starter = self.starter.iter().map(|(path, text)| (path.clone(), text.as_str().into()));
        let allowed = (!self.allowed.is_empty()).then(|| self.allowed.terms());
        let starter = starter.chain(allowed.into_iter().flatten());
        let files =
            self.exercises.iter().map(|each| (each.name.clone(), each.file.as_str().into()));
        let shared = [
            (Provenance::THRESHOLDS, self.threshold_terms()),
            (Provenance::STARTER, Terms::default().with_inputs(starter)),
            (Provenance::LAYOUT, Terms { settings: files.collect(), ..Terms::default() }),
        ];
        let exercises = self.exercises.iter().map(|it| (it.name.clone(), it.kind.terms().clone()));
        exercises.chain(shared.map(|(name, terms)| (name.to_owned(), terms))).collect()
    }

    pub(super) fn threshold_terms(&self) -> Terms {
        Terms::of_settings(&self.thresholds, &self.built_ins.defaults.section("quality"))
    }

    pub fn resolved(&self) -> ResolvedCourse {
        // A solution that cannot be read as text is a folder of the course's, and is archived as one.
        let (starter, solution) = (self.starter.clone(), self.solution().unwrap_or_default());
        let examples = self.examples().to_vec();
        let built_ins = BuiltIns { starter, solution, examples, ..self.built_ins.clone() };
        ResolvedCourse { format: ResolvedCourse::FORMAT, terms: self.terms(), built_ins }
    }
}
