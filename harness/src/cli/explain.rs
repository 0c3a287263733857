//! `botmark explain`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Global, graded};
use crate::base::terminal::show;
use crate::marking::Derivation;
use crate::report::explanation;
use crate::results::{Hidden, Results, StudentView};

#[derive(clap::Args)]
pub struct Explain {
    /// The student's id
    id: String,
    /// The results to read [default: the course's reports/results.json]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Leave out hidden cases and staff remarks, so that it can be sent to the student
    #[arg(long)]
    for_student: bool,
}

impl Explain {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let results = Results::read(&graded::path(self.results.as_deref(), global)?)?;
        let student = graded::student(&results, &self.id)?;
        let text = if self.for_student {
            let view = StudentView::new(&results, student, &[], Hidden::Scores);
            explanation::text(&view, Vec::new(), Derivation::for_student(&view))
        } else {
            let view = StudentView::new(&results, student, &[], Hidden::Everything);
            let mut staff_lines = vec![format!("seed {}", results.provenance.seed)];
            staff_lines
                .extend(student.record.staff_notes().iter().map(|note| format!("note: {note}")));
            explanation::text(&view, staff_lines, Derivation::for_staff(&view, student))
        };
        show(&text)?;
        Ok(ExitCode::SUCCESS)
    }
}
