//! The passages that two programs share.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::index::Feature;
use super::profile::{MOST_FEATURES, runs};
use crate::language::lexer::{Class, Lexeme};
use crate::results::Passage;

/// In runs that count. Anything shorter turns up in any two programs.
const SHORTEST: usize = 5;
/// Places tried for each run, which keeps repetitive code from taking quadratic time.
const MOST_PLACES: usize = 16;

/// A run of tokens, and where it lies.
struct Run {
    feature: Feature,
    place: Passage,
}

/// Each passage of `a` with its match in `b`, in the order of `a`. No run of `b` is used twice.
pub fn shared(
    a: &[Vec<Lexeme>],
    b: &[Vec<Lexeme>],
    run_length: usize,
    counts: impl Fn(Feature) -> bool,
) -> Vec<[Passage; 2]> {
    let (a, b) = (located(a, run_length), located(b, run_length));
    let mut places: BTreeMap<Feature, Vec<usize>> = BTreeMap::new();
    b.iter().enumerate().for_each(|(at, run)| places.entry(run.feature).or_default().push(at));
    let (mut passages, mut is_used, mut from) = (Vec::new(), vec![false; b.len()], 0);
    while from < a.len() {
        let length = |to: usize| {
            let goes_on = |step: &usize| {
                let (ours, theirs) = (&a[from + step], &b[to + step]);
                let is_same_file =
                    ours.place.file == a[from].place.file && theirs.place.file == b[to].place.file;
                ours.feature == theirs.feature && is_same_file && !is_used[to + step]
            };
            (0..(a.len() - from).min(b.len() - to)).take_while(goes_on).count()
        };
        let candidates = places.get(&a[from].feature).filter(|_| counts(a[from].feature));
        let candidates = candidates.into_iter().flatten().take(MOST_PLACES);
        let (length, to) = candidates
            .map(|&to| (length(to), to))
            .min_by_key(|it| Reverse(it.0))
            .unwrap_or_default();
        let counted = Vec::from_iter((0..length).filter(|step| counts(a[from + step].feature)));
        if let Some(&last) = counted.last().filter(|_| counted.len() >= SHORTEST) {
            is_used[to..=to + last].fill(true);
            let span = |runs: &[Run], at: usize| Passage {
                last_line: runs[at + last].place.last_line,
                ..runs[at].place
            };
            passages.push([span(&a, from), span(&b, to)]);
            from += last;
        }
        from += 1;
    }
    passages
}

fn located(files: &[Vec<Lexeme>], length: usize) -> Vec<Run> {
    let of_file = |(file, lexemes): (usize, &Vec<Lexeme>)| {
        let run = |(feature, tokens): (Feature, &[Lexeme])| {
            // The `);` that ends the line before is no part of what a reader sees as the match.
            let first = tokens.iter().find(|it| it.class != Class::Mark).unwrap_or(&tokens[0]);
            let place =
                Passage { file, first_line: first.line, last_line: tokens[length - 1].line };
            Run { feature, place }
        };
        Vec::from_iter(runs(lexemes, length).into_iter().zip(lexemes.windows(length)).map(run))
    };
    files.iter().enumerate().flat_map(of_file).take(MOST_FEATURES).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::lexer::lex;

    #[test]
    fn passages_are_found_in_any_order_and_on_their_lines() {
        let (one, two) = ("a b c d e\nf g h i j", "k l m n o p q r s t");
        let (a, b) = (format!("{one}\nx\n{two}"), format!("{two}\n\n{one}\nq r s t u"));
        let lines = |side: Passage| (side.first_line, side.last_line);
        let found = shared(&[lex(&a)], &[lex(&b)], 5, |_| true);
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| it.map(lines))),
            [[(1, 2), (3, 4)], [(4, 4), (1, 1)]]
        );
        assert!(shared(&[lex(&a)], &[lex(&b)], 5, |_| false).is_empty());
    }
}
