//! Finds what repeats in a trace, so that it can be shown once.

use super::arithmetic::counted;

const LONGEST_CYCLE: usize = 12;
/// Fewer are easier to read written out.
const FEWEST_TIMES: usize = 3;

/// Items that occur `times` in a row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stretch<'a, T> {
    pub items: &'a [T],
    pub times: usize,
}

impl<T> Stretch<'_, T> {
    /// What to show in place of the repeats, if there are any. `noun` is the word for an item.
    pub fn note(&self, noun: &str) -> Option<String> {
        let what = match self.items.len() {
            1 => format!("that {noun}"),
            count => format!("those {count} {noun}s"),
        };
        (self.times > 1).then(|| format!("({what}, {})", counted(self.times - 1, "more time")))
    }
}

/// All of `items` in order, each cycle once.
pub fn stretches<T: PartialEq>(mut items: &[T]) -> impl Iterator<Item = Stretch<'_, T>> {
    std::iter::from_fn(move || {
        let cycle = |length: usize| {
            let first = items.get(..length)?;
            let times = items.chunks(length).take_while(|chunk| *chunk == first).count();
            (times >= FEWEST_TIMES).then_some(Stretch { items: first, times })
        };
        let alone = Stretch { items: items.get(..1)?, times: 1 };
        let stretch = (1..=LONGEST_CYCLE).find_map(cycle).unwrap_or(alone);
        items = &items[stretch.items.len() * stretch.times..];
        Some(stretch)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_told_once_and_nothing_is_lost() {
        let trace = b"xabababaccyyyy";
        let found = Vec::from_iter(stretches(trace));
        let notes = Vec::from_iter(found.iter().filter_map(|stretch| stretch.note("step")));
        assert_eq!(notes, ["(those 2 steps, 2 more times)", "(that step, 3 more times)"]);
        let whole = found.iter().flat_map(|stretch| stretch.items.repeat(stretch.times));
        assert_eq!(Vec::from_iter(whole), trace);
    }
}
