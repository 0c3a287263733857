//! A student's mark, step by step, as plain text.

use super::text_table;
use crate::base::arithmetic::format_mark;
use crate::base::terminal::{plain, plain_line};
use crate::marking::{Derivation, Step};
use crate::results::{AnswerView, StudentView};

pub fn text(view: &StudentView, staff_lines: Vec<String>, derivation: Derivation) -> String {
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
    text.extend(view.answers().map(markers_words));
    text + "\nFigures are rounded for showing only, so a last digit may seem off by one.\n"
}

fn table(steps: Vec<Step>) -> String {
    let rows = steps.into_iter().map(|step| vec![step.label, step.value, step.working]);
    text_table::render(&rows.collect::<Vec<_>>(), "  ")
}

fn markers_words(answer: &AnswerView) -> String {
    let mut words = Vec::new();
    for reading in &answer.readings {
        words.extend((!reading.feedback.is_empty()).then(|| reading.feedback.to_owned()));
        let comments = reading.line_comments.iter().filter(|it| !it.text.is_empty());
        words.extend(comments.map(|it| format!("{}:{}: {}", it.file, it.line, it.text)));
    }
    let indented = words.iter().map(|text| format!("  {}\n", plain(text).replace('\n', "\n    ")));
    match String::from_iter(indented) {
        none if none.is_empty() => none,
        words => format!("\n{}, as marked by hand\n{words}", answer.name),
    }
}
