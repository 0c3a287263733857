//! One attempt, as `test` shows it to the student.

use console::style;
use serde_json::{Map, Value, json};

use super::{command, text_table};
use crate::base::arithmetic::format_mark;
use crate::base::terminal::{plain, plain_line};
use crate::results::{Answer, AnswerStatus, Audience, Case, Performance, Quality};

const MOST_FINDINGS: usize = 8;

/// `file` is where the work belongs, and `options` lead `replay` to the same runs.
pub fn text(answer: &Answer, file: &str, options: &[String]) -> String {
    let name = style(&answer.name).bold();
    let mut text = match answer.status {
        AnswerStatus::Missing => return format!("{name}: missing; it belongs in {file}\n"),
        AnswerStatus::CompileError => format!("{name}: {}\n", style("does not compile").red()),
        AnswerStatus::NeedsAttention => format!(
            "{name}: {}\n",
            style(plain(answer.attention.as_deref().unwrap_or_default())).red()
        ),
        AnswerStatus::Ok => {
            match answer.performance.as_ref().and_then(|performance| performance.absolute) {
                Some(score) => format!("{name}: functionality {} of 100\n", format_mark(score)),
                None => format!("{name}: marked against the class; this is practice\n"),
            }
        }
    };
    if answer.optional {
        text += "  this exercise gives feedback but no marks\n";
    } else if answer.unchanged {
        text += &format!(
            "  {} this is still the starter, which earns no marks\n",
            style("note:").yellow()
        );
    }
    text.extend(answer.compile_error.as_ref().map(|error| plain(&error.text)));
    text.extend(answer.performance.as_ref().map(performance));
    let cases = answer.performance.iter().flat_map(|performance| &performance.cases);
    for case in cases.filter(|case| command::cost_marks(case)) {
        let command = command::replay(options, &answer.name, &case.name, case.run);
        text += &format!("  {} {}\n", style("see it:").dim(), plain_line(&command));
    }
    text.extend(answer.quality.as_ref().filter(|_| !answer.unchanged).map(quality));
    text
}

/// Stands for [`text`] where optional work has not been begun.
pub fn invitation(answer: &Answer, file: &str) -> String {
    format!(
        "{}: not begun; it carries no marks, and belongs in {file}\n",
        style(&answer.name).bold()
    )
}

fn performance(performance: &Performance) -> String {
    let row = |case: &Case| {
        vec![
            case.name.clone(),
            case.score.map(format_mark).unwrap_or_default(),
            case.summary.clone(),
        ]
    };
    let mut text = text_table::render(&performance.cases.iter().map(row).collect::<Vec<_>>(), "  ");
    // The same slip usually shows on every maze, and is said once.
    let mut said = Vec::new();
    for case in &performance.cases {
        let Some(next) = case.fault.as_ref().map(|fault| &fault.hint).or(case.advice.as_ref())
        else {
            continue;
        };
        let slip = (next, case.fault.as_ref().map(|fault| &fault.place), &case.evidence);
        if said.contains(&slip) {
            continue;
        }
        said.push(slip);
        let name = plain_line(&case.name);
        if let Some(fault) = &case.fault {
            text += &format!(
                "  {} {}\n",
                style(format!("fault in {name}:")).red(),
                plain(&fault.to_string()).replace('\n', "\n    ")
            );
        }
        text.extend(
            case.evidence
                .iter()
                .flat_map(|evidence| evidence.lines())
                .map(|line| format!("    {}\n", plain(line))),
        );
        text += &format!("  {} {}\n", style(format!("next, for {name}:")).cyan(), plain(next));
    }
    for table in performance.tables.iter().filter(|table| table.audience == Audience::Everyone) {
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
        "tables": performance.iter().flat_map(|p| &p.tables).filter(|table| table.audience == Audience::Everyone).collect::<Vec<_>>(),
        "graphs": [],
    });
    if let (Some(detail), Some(fields)) =
        (performance.and_then(|performance| performance.detail.as_ref()), exercise.as_object_mut())
    {
        fields.extend(serde_json::from_str::<Map<_, _>>(detail.get())?);
    }
    Ok(exercise)
}
