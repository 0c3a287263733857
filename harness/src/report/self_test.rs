//! One answer, as `test` and the autograders show it to the student.

use console::style;
use serde_json::{Map, Value, json};

use super::{command, text_table};
use crate::base::arithmetic::format_mark;
use crate::base::terminal::{plain, plain_line};
use crate::results::{Answer, AnswerStatus, AnswerView, CaseView, Hidden, Quality};

const MOST_FINDINGS: usize = 8;

/// `file` is where the work belongs, and `options` lead `replay` to the same runs.
pub fn text(answer: &Answer, file: &str, options: &[String]) -> String {
    let replay =
        |case: &CaseView| command::replay(options, &answer.name, &case.name, case.details.run);
    render(&own(answer), file, answer.attention.as_deref().unwrap_or_default(), replay)
}

/// The same, of work that was run elsewhere.
pub fn feedback(answer: &AnswerView, file: &str) -> String {
    // The student's kit has another seed, so a run's number means nothing there.
    let replay = |case: &CaseView| command::replay(&[], answer.name, &case.name, None);
    render(answer, file, "botmark left it for the instructor to mark", replay)
}

/// Whoever runs `test` has every case that it ran, so none is withheld.
fn own(answer: &Answer) -> AnswerView<'_> {
    AnswerView::new(answer, None, Hidden::Everything)
}

fn render(
    answer: &AnswerView,
    file: &str,
    attention: &str,
    replay: impl Fn(&CaseView) -> String,
) -> String {
    let name = style(&answer.name).bold();
    let mut text = match answer.status {
        AnswerStatus::Missing => return format!("{name}: missing; it belongs in {file}\n"),
        AnswerStatus::CompileError => format!("{name}: {}\n", style("does not compile").red()),
        AnswerStatus::NeedsAttention | AnswerStatus::Held => {
            format!("{name}: {}\n", style(plain(attention)).red())
        }
        AnswerStatus::Ok if answer.by_hand => format!("{name}: found; a marker will read it\n"),
        AnswerStatus::Ok => match answer.absolute {
            Some(score) => format!("{name}: functionality {} of 100\n", format_mark(score)),
            None => format!("{name}: marked against the class; this is practice\n"),
        },
    };
    if answer.optional {
        text += "  this exercise gives feedback but no marks\n";
    } else if answer.unchanged {
        text += &format!(
            "  {} this is still the starter, which earns no marks\n",
            style("note:").yellow()
        );
    }
    text.extend(answer.compile_error.map(plain));
    text.extend(answer.was_run.then(|| performance(answer)));
    for case in answer.cases.iter().filter(|case| case.cost_marks()) {
        text += &format!("  {} {}\n", style("see it:").dim(), plain_line(&replay(case)));
    }
    text.extend(answer.quality.map(quality));
    text
}

/// Stands for [`text`] where optional work has not been begun.
pub fn invitation(answer: &Answer, file: &str) -> String {
    format!(
        "{}: not begun; it carries no marks, and belongs in {file}\n",
        style(&answer.name).bold()
    )
}

fn performance(answer: &AnswerView) -> String {
    let row = |case: &CaseView| {
        vec![
            case.name.clone(),
            case.score.map(format_mark).unwrap_or_default(),
            case.details.summary.to_owned(),
        ]
    };
    let mut text = text_table::render(&answer.cases.iter().map(row).collect::<Vec<_>>(), "  ");
    // The same slip usually shows on every maze, and is said once.
    let mut said = Vec::new();
    for case in &answer.cases {
        let Some(next) = case.next() else { continue };
        let slip = (next, case.details.fault.map(|fault| &fault.place), case.details.evidence);
        if said.contains(&slip) {
            continue;
        }
        said.push(slip);
        let name = plain_line(&case.name);
        if let Some(fault) = case.details.fault {
            text += &format!(
                "  {} {}\n",
                style(format!("fault in {name}:")).red(),
                plain(&fault.to_string()).replace('\n', "\n    ")
            );
        }
        text.extend(
            case.details
                .evidence
                .iter()
                .flat_map(|evidence| evidence.lines())
                .map(|line| format!("    {}\n", plain(line))),
        );
        text += &format!("  {} {}\n", style(format!("next, for {name}:")).cyan(), plain(next));
    }
    for table in &answer.tables {
        let rows = [std::slice::from_ref(&table.columns), &table.rows].concat();
        text += &format!("  {}\n{}", table.title, text_table::render(&rows, "    "));
    }
    text
}

fn quality(quality: &Quality) -> String {
    let metrics: Vec<String> = quality
        .metrics
        .iter()
        .map(|metric| format!("{} {:.0}", metric.name, metric.score))
        .collect();
    let mut text =
        format!("  quality {} (automatic): {}\n", format_mark(quality.score), metrics.join(", "));
    for finding in quality.findings.iter().take(MOST_FINDINGS) {
        text += &format!(
            "    {}\n",
            plain_line(&format!(
                "{}:{}: {}; {}",
                finding.file, finding.line, finding.message, finding.hint
            ))
        );
    }
    if quality.findings.len() > MOST_FINDINGS {
        text += &format!(
            "    and {} more, which `--json` lists\n",
            quality.findings.len() - MOST_FINDINGS
        );
    }
    text
}

/// One element of `exercises` in `test --json`.
pub fn json(answer: &Answer) -> serde_json::Result<Value> {
    let performance = answer.performance.as_ref();
    let quality = answer.quality.as_ref().map(|quality| {
        let mut fields = Map::from_iter([("score".to_owned(), json!(quality.score))]);
        fields.extend(
            quality.metrics.iter().map(|metric| (metric.name.clone(), json!(metric.score))),
        );
        fields.insert("findings".to_owned(), json!(quality.findings));
        fields
    });
    let nothing_ran = matches!(answer.status, AnswerStatus::Missing | AnswerStatus::CompileError);
    let mut exercise = json!({
        "name": answer.name,
        "status": answer.status,
        "absolute": if nothing_ran { Some(0.0) } else { performance.and_then(|performance| performance.absolute) },
        "unchanged": answer.unchanged,
        "attention": answer.attention,
        "compile_error": answer.compile_error,
        "quality": quality,
        "cases": performance.map_or(&[][..], |performance| &performance.cases),
        "tables": own(answer).tables,
        "graphs": [],
    });
    if let (Some(detail), Some(fields)) =
        (performance.and_then(|performance| performance.detail.as_ref()), exercise.as_object_mut())
    {
        fields.extend(serde_json::from_str::<Map<_, _>>(detail.get())?);
    }
    Ok(exercise)
}
