//! The format's default validator: output against an answer, token by token.

use std::io::{self, BufRead};

const MOST_QUOTED: usize = 40;

/// What the validator's flags let pass.
#[derive(Debug, Default, Clone, Copy)]
pub struct Tolerance {
    pub minds_case: bool,
    pub minds_spaces: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl Tolerance {
    pub const FLAGS: &str = "use `case_sensitive`, `space_change_sensitive`, or a number after \
        `float_tolerance`, `float_absolute_tolerance` or `float_relative_tolerance`";

    pub fn of(flags: &[String]) -> Result<Self, String> {
        let (mut own, mut flags) = (Self::default(), flags.iter());
        while let Some(flag) = flags.next() {
            let mut bound = || {
                let bound = flags.next().and_then(|text| number(text.as_bytes()));
                bound
                    .filter(|it| *it >= 0.0)
                    .ok_or_else(|| format!("`{flag}` has no number after it"))
            };
            match flag.as_str() {
                "case_sensitive" => own.minds_case = true,
                "space_change_sensitive" => own.minds_spaces = true,
                "float_absolute_tolerance" => own.absolute = Some(bound()?),
                "float_relative_tolerance" => own.relative = Some(bound()?),
                "float_tolerance" => [own.absolute, own.relative] = [Some(bound()?); 2],
                other => return Err(format!("the default validator has no flag `{other}`")),
            }
        }
        Ok(own)
    }

    fn accepts(&self, wanted: &[u8], given: &[u8]) -> bool {
        if wanted == given {
            return true;
        }
        match (self.absolute.or(self.relative)).and_then(|_| number(wanted)) {
            Some(wanted) => number(given).is_some_and(|given| {
                let bounds = [self.absolute, self.relative.map(|share| share * wanted.abs())];
                bounds.into_iter().flatten().any(|bound| (given - wanted).abs() <= bound)
            }),
            None => !self.minds_case && wanted.eq_ignore_ascii_case(given),
        }
    }
}

/// In the format's grammar, which has no `inf` or `nan`.
fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The first place where an output is wrong.
#[derive(Debug, PartialEq)]
pub struct Mismatch {
    pub message: String,
    /// In bytes from the start of each.
    pub in_answer: u64,
    pub in_output: u64,
}

/// Runs of white space and of other bytes, in turn.
struct Runs<R> {
    text: R,
    position: u64,
    run: Vec<u8>,
}

impl<R: BufRead> Runs<R> {
    /// Reads the next run, which may be empty, and gives its place.
    fn next(&mut self, of_spaces: bool) -> io::Result<u64> {
        self.position += self.run.len() as u64;
        self.run.clear();
        loop {
            let held = self.text.fill_buf()?;
            let is_other = |byte: &u8| matches!(byte, b' ' | b'\t'..=b'\r') != of_spaces;
            let count = held.iter().position(is_other).unwrap_or(held.len());
            let is_over = count < held.len() || count == 0;
            self.run.extend_from_slice(&held[..count]);
            self.text.consume(count);
            if is_over {
                return Ok(self.position);
            }
        }
    }
}

pub fn compare(
    answer: impl BufRead,
    output: &[u8],
    tolerance: &Tolerance,
) -> io::Result<Option<Mismatch>> {
    let mut wanted = Runs { text: answer, position: 0, run: Vec::new() };
    let mut given = Runs { text: output, position: 0, run: Vec::new() };
    let mut of_spaces = false;
    loop {
        of_spaces = !of_spaces;
        let (in_answer, in_output) = (wanted.next(of_spaces)?, given.next(of_spaces)?);
        let what = match (&wanted.run[..], &given.run[..]) {
            (wanted, given) if of_spaces && tolerance.minds_spaces && wanted != given => {
                "the spaces or line ends differ".to_owned()
            }
            _ if of_spaces => continue,
            ([], []) => return Ok(None),
            (wanted, []) => format!("expected {}, but the output ended", quote(wanted)),
            ([], given) => format!("expected no more, but got {}", quote(given)),
            (wanted, given) if tolerance.accepts(wanted, given) => continue,
            (wanted, given) => format!("expected {}, but got {}", quote(wanted), quote(given)),
        };
        let line = output[..in_output as usize].iter().filter(|byte| **byte == b'\n').count() + 1;
        let message = format!("on line {line} of the output, {what}");
        return Ok(Some(Mismatch { message, in_answer, in_output }));
    }
}

fn quote(token: &[u8]) -> String {
    let more = if token.len() > MOST_QUOTED { "…" } else { "" };
    format!("`{}{more}`", String::from_utf8_lossy(&token[..token.len().min(MOST_QUOTED)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(flags: &str, answer: &str, output: &str) -> Option<Mismatch> {
        let flags = Vec::from_iter(flags.split_whitespace().map(str::to_owned));
        // Tokens then straddle the reader's pieces.
        let answer = io::BufReader::with_capacity(2, answer.as_bytes());
        compare(answer, output.as_bytes(), &Tolerance::of(&flags).unwrap()).unwrap()
    }

    #[test]
    fn each_flag_means_what_the_format_says() {
        for (flags, answer, output, is_right) in [
            ("", "Yes 10\n", " yES\r\n\x0b10", true),
            ("", "", " \n", true),
            ("", "1.0", "1", false),
            ("", "1 2", "12", false),
            ("", "1", "1 1", false),
            ("", "é", "É", false),
            ("case_sensitive", "Yes", "yes", false),
            ("space_change_sensitive", "a b\n", "A b\n", true),
            ("space_change_sensitive", "a b\n", "a b", false),
            ("space_change_sensitive", "a b\n", "a\tb\n", false),
            ("float_tolerance 1e-6", "0.0314 ok", "3.14000000e-2 OK", true),
            ("float_tolerance 0.01", "1000 0", "1009 .009", true),
            ("float_absolute_tolerance 0.01", "1000", "1009", false),
            ("float_relative_tolerance 0.01", "0", "0.009", false),
            ("float_relative_tolerance 0.01", "-1000", "-991.", true),
            ("float_tolerance 1e300", "1", "nan", false),
            ("float_tolerance 1", "1", "0x1", false),
            ("float_tolerance 1", "inf", "INF", true),
        ] {
            assert_eq!(judged(flags, answer, output).is_none(), is_right, "{flags} {output:?}");
        }
    }

    #[test]
    fn a_mismatch_has_its_line_and_both_places() {
        let message = "on line 3 of the output, expected `22`, but got `23`".to_owned();
        let wanted = Mismatch { message, in_answer: 2, in_output: 4 };
        assert_eq!(judged("", "1 22", "1\n\n 23"), Some(wanted));
        assert!(Tolerance::of(&["float_tolerance".into()]).is_err());
    }
}
