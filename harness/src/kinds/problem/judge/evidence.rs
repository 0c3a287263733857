//! What a student is shown of a case: its input, and where their output went wrong.

use std::io;

use super::dialogue::Side;
use crate::base::excerpt::excerpt;
use crate::kinds::problem::compare::Mismatch;
use crate::kinds::problem::package::DataFile;

const MOST_LINES: usize = 12;
const DIALOGUE_LINES: usize = 20;
/// Of a diff: the lines before the first difference, and those from it on.
const BEFORE: usize = 2;
const AFTER: usize = 4;
const WIDTH: usize = 100;
/// So much of a file holds all the lines that are shown, unless they are very long.
const WINDOW: u64 = 16 << 10;

/// The start of `text` under a heading, or nothing if it is empty.
pub fn section(title: &str, text: &[u8]) -> String {
    let text = String::from_utf8_lossy(&text[..text.len().min(WINDOW as usize)]);
    let mut lines = Vec::from_iter(text.lines().take(MOST_LINES + 1).map(clip));
    if let Some(more) = lines.get_mut(MOST_LINES) {
        *more = "…".to_owned();
    }
    let lines: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    if lines.is_empty() { lines } else { format!("{title}:\n{lines}") }
}

pub fn file(title: &str, file: &DataFile) -> io::Result<String> {
    Ok(section(title, &file.part(0, WINDOW)?))
}

fn clip(line: &str) -> String {
    excerpt(line, WIDTH, "…")
}

fn visible(line: &[u8]) -> String {
    let sign = |letter: char| match letter {
        ' ' => "·".to_owned(),
        '\t' => "→".to_owned(),
        '\n' => "↵".to_owned(),
        '\u{a0}' | '\u{200b}' | '\u{feff}' => letter.escape_unicode().to_string(),
        other if other.is_control() => other.escape_default().to_string(),
        other => other.to_string(),
    };
    clip(&String::from_utf8_lossy(line).chars().take(WIDTH + 1).map(sign).collect::<String>())
}

/// The lines before the one that holds byte `at`, and the lines from there on.
fn around(text: &[u8], at: usize) -> (Vec<String>, Vec<String>) {
    let start = text[..at].iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
    let lines = |text| <[u8]>::split_inclusive(text, |byte| *byte == b'\n').map(visible);
    let mut before = Vec::from_iter(lines(&text[..start]).rev().take(BEFORE));
    before.reverse();
    // A long line is shown from just before the difference.
    let from = start.max(at.saturating_sub(WIDTH / 2));
    let mut after = Vec::from_iter(lines(&text[from..]).take(AFTER));
    after.iter_mut().take(usize::from(from > start)).for_each(|line| line.insert(0, '…'));
    if after.is_empty() {
        after.push("(the end)".to_owned());
    }
    (before, after)
}

pub fn diff(answer: &DataFile, output: &[u8], mismatch: &Mismatch) -> io::Result<String> {
    let start = mismatch.in_answer.saturating_sub(WINDOW);
    let window = answer.part(start, 2 * WINDOW)?;
    let (_, mut wanted) = around(&window, (mismatch.in_answer - start) as usize);
    let (before, mut given) = around(output, mismatch.in_output as usize);
    let mut same = Vec::new();
    while wanted.len() > 1 && given.len() > 1 && wanted.last() == given.last() {
        same.splice(..0, given.pop());
        wanted.pop();
    }
    let mut text =
        "expected (-) and yours (+), where · is a space and ↵ a line's end:\n".to_owned();
    for (sign, lines) in [(' ', before), ('-', wanted), ('+', given), (' ', same)] {
        text.extend(lines.iter().map(|line| format!("{sign} {line}\n")));
    }
    Ok(text)
}

pub fn dialogue(transcript: &[(Side, Vec<u8>)]) -> String {
    let mut lines = Vec::new();
    for turn in transcript.chunk_by(|a, b| a.0 == b.0) {
        let sign = if turn[0].0 == Side::Validator { '<' } else { '>' };
        let said = Vec::from_iter(turn.iter().flat_map(|(_, text)| text).copied());
        let own = said.split_inclusive(|byte| *byte == b'\n');
        lines.extend(own.map(|line| format!("{sign} {}\n", visible(line))));
    }
    let start = lines.len().saturating_sub(DIALOGUE_LINES);
    let more = if start > 0 { "…\n" } else { "" };
    let title = "the judge (<) and you (>), where · is a space and ↵ a line's end";
    format!("{title}:\n{more}{}", lines[start..].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::problem::compare::{Tolerance, compare};

    fn shown(answer: &str, output: &str) -> String {
        let tolerance = Tolerance { minds_spaces: true, ..Tolerance::default() };
        let mismatch = compare(answer.as_bytes(), output.as_bytes(), &tolerance).unwrap().unwrap();
        let text = diff(&DataFile::holding(answer.into()), output.as_bytes(), &mismatch).unwrap();
        text.split_once('\n').unwrap().1.to_owned()
    }

    #[test]
    fn a_diff_shows_spaces_line_ends_and_the_right_part_of_a_long_line() {
        assert_eq!(shown("a\nb c\nd\n", "a\nb c \r\nd\n"), "  a↵\n- b·c↵\n+ b·c·\\r↵\n  d↵\n");
        assert_eq!(shown("7\n", ""), "- 7↵\n+ (the end)\n");
        let start = "1 ".repeat(50_000);
        let long = shown(&format!("{start}2\n"), &format!("{start}3\n"));
        assert!(long.contains("1·2↵\n+ …1·") && long.ends_with("1·3↵\n") && long.len() < 300);
    }
}
