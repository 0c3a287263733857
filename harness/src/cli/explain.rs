//! `botmark explain`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Global, graded};
use crate::base::arithmetic::format_mark;
use crate::base::terminal::{plain_line, show};
use crate::marking::{Derivation, Step, derivation};
use crate::report::text_table;
use crate::results::Results;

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

        let name = student.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let total = student.total.as_ref().map(|total| format!(", {}", format_mark(total.mark)));
        let mut lines = vec![format!(
            "{}{name}: {}{}",
            student.id,
            student.status.name(),
            total.unwrap_or_default()
        )];
        let made = &results.provenance;
        lines.push(format!("botmark {}, {}, wasmtime {}", made.botmark, made.rustc, made.wasmtime));
        lines.extend(student.record.handed_in.iter().map(|time| format!("handed in {time}")));
        if !self.for_student {
            lines.push(format!("seed {}", made.seed));
            lines.extend(student.record.notes.iter().map(|note| format!("note: {note}")));
        }
        let mut text: String = lines.iter().map(|line| plain_line(line) + "\n").collect();
        let Derivation { exercises, total } = derivation(&results, student);
        for (name, steps) in exercises.into_iter().chain([("total".to_owned(), total)]) {
            text += &format!("\n{}\n{}", plain_line(&name), self.table(steps));
        }
        show(
            &(text
                + "\nFigures are rounded for showing only, so a last digit may seem off by one.\n"),
        )?;
        Ok(ExitCode::SUCCESS)
    }

    fn table(&self, steps: Vec<Step>) -> String {
        let steps = steps.into_iter().filter(|step| !(self.for_student && step.private));
        let rows: Vec<_> = steps.map(|step| vec![step.label, step.value, step.working]).collect();
        text_table::render(&rows, "  ")
    }
}
