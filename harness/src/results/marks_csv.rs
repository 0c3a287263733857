//! `marks.csv`: a row for each student.

use std::io::{self, Write};

use super::{Results, Student};
use crate::base::arithmetic::format_mark;
use crate::base::input::inert;

pub fn write(file: &mut dyn Write, results: &Results) -> io::Result<()> {
    let mut csv =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    let mut header = ["student_id", "status", "total"].map(str::to_owned).to_vec();
    for exercise in &results.exercises {
        header.extend(
            ["", "_functionality", "_quality"].map(|part| format!("{}{part}", exercise.name)),
        );
    }
    header.extend(["counted", "notes"].map(str::to_owned));
    csv.write_record(header)?;
    for student in &results.students {
        csv.write_record(row(student, results.exercises.len()))?;
    }
    let bytes = csv.into_inner().map_err(|error| error.into_error())?;
    // Without a BOM, Excel garbles accents.
    if !bytes.is_ascii() {
        file.write_all("\u{feff}".as_bytes())?;
    }
    file.write_all(&bytes)
}

fn row(student: &Student, exercises: usize) -> Vec<String> {
    let total = student.total.as_ref();
    let mut row = vec![inert(&student.id), student.status.name().to_owned()];
    row.push(total.map(|total| format_mark(total.mark)).unwrap_or_default());
    for index in 0..exercises {
        let answer = student.exercises.get(index);
        let mark = answer.and_then(|answer| answer.marks.as_ref()).map(|marks| marks.mark);
        let parts = answer.and_then(|answer| answer.parts());
        let cells = [mark, parts.map(|of| of.functionality.mark), parts.map(|of| of.quality.mark)];
        row.extend(cells.map(|mark| mark.map(format_mark).unwrap_or_default()));
    }
    row.push(total.map(|total| total.counted.join(" ")).unwrap_or_default());
    row.push(inert(&student.notes().join("; ")));
    row
}
