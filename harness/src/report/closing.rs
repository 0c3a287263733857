//! What `grade` says when it has finished.

use super::{count_by_status, marked_totals, text_table};
use crate::base::arithmetic::{counted, format_mark, mean};
use crate::base::terminal::plain_line;
use crate::results::{MarkStatus, Results, Scheme, Student};

/// A larger class is read in the reports.
const MOST_ROWS: usize = 40;

pub fn summary(results: &Results) -> String {
    let mut text = String::new();
    if (1..=MOST_ROWS).contains(&results.students.len()) {
        let names = results.exercises.iter().map(|exercise| exercise.name.as_str());
        let header = ["student", "total"]
            .into_iter()
            .chain(names)
            .chain(["notes"])
            .map(str::to_owned)
            .collect();
        let rows = results.students.iter().map(|student| row(student, results.exercises.len()));
        text += &(text_table::render(&std::iter::once(header).chain(rows).collect::<Vec<_>>(), "")
            + "\n");
    }
    for exercise in &results.exercises {
        for ids in &exercise.identical {
            text += &format!(
                "note: {}: identical {} from {}\n",
                exercise.name,
                if exercise.scheme == Scheme::BY_HAND { "work" } else { "compiled code" },
                plain_line(&ids.join(", "))
            );
        }
    }
    for favour in results.exercises.iter().flat_map(|exercise| &exercise.favours) {
        text += &format!("note: {}\n", plain_line(&favour.sentence()));
    }
    for warning in &results.warnings {
        text += &format!("warning: {}\n", plain_line(warning));
    }
    for student in results
        .students
        .iter()
        .filter(|student| student.status == MarkStatus::NeedsAttention && !student.awaits_marker())
        .take(MOST_ROWS)
    {
        let unmarked = student.exercises.iter().filter(|answer| answer.marks.is_none());
        let cause = unmarked
            .min_by_key(|answer| answer.by_hand)
            .and_then(|answer| answer.note())
            .unwrap_or_else(|| student.record.notes.join("; "));
        text += &format!("needs attention: {}: {}\n", plain_line(&student.id), plain_line(&cause));
    }
    let unread = results.students.iter().filter(|student| student.awaits_marker()).count();
    if unread > 0 {
        text += &format!(
            "needs attention: {} with work to mark by hand; see `botmark inspect`\n",
            counted(unread, "student")
        );
    }
    if let Some(number) = results.frozen_by {
        text += &format!("Marked against what publication {number} froze.\n");
    }
    text + &counts(&results.students)
}

fn row(student: &Student, exercises: usize) -> Vec<String> {
    let mark = |mark: Option<f64>| mark.map_or("-".to_owned(), format_mark);
    let mut row = vec![student.id.clone(), mark(student.total.as_ref().map(|total| total.mark))];
    row.extend((0..exercises).map(|index| {
        mark(student.exercises.get(index).and_then(|answer| Some(answer.marks.as_ref()?.mark)))
    }));
    let notes = if student.status == MarkStatus::Marked {
        student.notes().join("; ")
    } else {
        student.status.name().to_owned()
    };
    row.push(console::truncate_str(&plain_line(&notes), 48, "...").into_owned());
    row
}

fn counts(students: &[Student]) -> String {
    if students.is_empty() {
        return "There are no submissions yet.\n".to_owned();
    }
    let by_status = count_by_status(students);
    let parts: Vec<String> =
        by_status.iter().map(|(status, count)| format!("{count} {}", status.name())).collect();
    let totals: Vec<f64> = marked_totals(students).collect();
    let average = if totals.is_empty() {
        String::new()
    } else {
        format!("; mean total {}", format_mark(mean(totals)))
    };
    format!("{}{average}\n", parts.join(", "))
}
