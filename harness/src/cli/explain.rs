//! `botmark explain`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Global, graded};
use crate::base::arithmetic::format_mark;
use crate::base::terminal::{plain_line, show};
use crate::marking::{Derivation, Step};
use crate::report::text_table;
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
            explanation(&view, Vec::new(), Derivation::for_student(&view))
        } else {
            let view = StudentView::new(&results, student, &[], Hidden::Everything);
            let mut staff_lines = vec![format!("seed {}", results.provenance.seed)];
            staff_lines
                .extend(student.record.staff_notes().iter().map(|note| format!("note: {note}")));
            explanation(&view, staff_lines, Derivation::for_staff(&view, student))
        };
        show(&text)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn explanation(view: &StudentView, staff_lines: Vec<String>, derivation: Derivation) -> String {
    let name = view.name.map(|name| format!(" ({name})")).unwrap_or_default();
    let total = view.total.map(|total| format!(", {}", format_mark(total))).unwrap_or_default();
    let mut lines =
        vec![format!("{}{name}: {}{total}", view.id, view.status.name()), view.tools.clone()];
    lines.extend(view.hand_in.time.map(|time| format!("handed in {time}")));
    lines.extend(staff_lines);
    let mut text: String = lines.iter().map(|line| plain_line(line) + "\n").collect();
    let Derivation { exercises, total } = derivation;
    for (name, steps) in exercises.into_iter().chain([("total".to_owned(), total)]) {
        text += &format!("\n{}\n{}", plain_line(&name), table(steps));
    }
    text + "\nFigures are rounded for showing only, so a last digit may seem off by one.\n"
}

fn table(steps: Vec<Step>) -> String {
    let rows = steps.into_iter().map(|step| vec![step.label, step.value, step.working]);
    text_table::render(&rows.collect::<Vec<_>>(), "  ")
}
