//! A value as a person types it: as `{:?}` prints it, but with the punctuation left to taste.

#![allow(missing_docs)]

use crate::Message;

/// Stops a type that contains itself, and a line of brackets, from using up the stack.
const DEEPEST: usize = 32;

/// The words that are still to be read. Square brackets are words, and other punctuation is space.
pub struct Words<'a> {
    /// The last first.
    left: Vec<&'a str>,
    depth: usize,
}

impl<'a> Words<'a> {
    /// The value that `text` holds, if it holds exactly one.
    pub fn read<T: Message>(text: &'a str) -> Option<T> {
        let mut left = Vec::new();
        for mut word in text.split(|c: char| c.is_whitespace() || ",:(){}\"'".contains(c)) {
            while let Some(at) = word.find(['[', ']']) {
                left.extend([&word[..at], &word[at..=at]]);
                word = &word[at + 1..];
            }
            left.push(word);
        }
        let left = left.into_iter().rev().filter(|word| !word.is_empty()).collect();
        let mut words = Self { left, depth: 0 };
        words.value().filter(|_| words.left.is_empty())
    }

    pub fn value<T: Message>(&mut self) -> Option<T> {
        self.depth += 1;
        let value = if self.depth > DEEPEST { None } else { T::from_words(self) };
        self.depth -= 1;
        value
    }

    /// Takes the next word, if it is `wanted` in any letter case.
    pub fn skip(&mut self, wanted: &str) -> bool {
        self.left.pop_if(|word| word.eq_ignore_ascii_case(wanted)).is_some()
    }

    /// A value, perhaps after its field's name.
    pub fn field<T: Message>(&mut self, name: &str) -> Option<T> {
        self.skip(name);
        self.value()
    }

    pub(crate) fn parsed<T: std::str::FromStr>(&mut self) -> Option<T> {
        self.left.pop()?.parse().ok()
    }

    /// The items in brackets. Without brackets, `count` of them, or else all that are left.
    pub(crate) fn list<T: Message>(&mut self, count: Option<usize>) -> Option<Vec<T>> {
        let (is_bracketed, mut items) = (self.skip("["), Vec::new());
        loop {
            let before = self.left.len();
            let is_whole = count.map_or(before == 0, |count| items.len() == count);
            if if is_bracketed { self.skip("]") } else { is_whole } {
                return Some(items);
            }
            items.push(self.value().filter(|_| self.left.len() < before)?);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::message! {
        #[derive(Debug, PartialEq)]
        enum Order {
            Pass,
            Bid(u32),
            Build { at: (i8, i8), road: Option<Road> },
            Tour(Vec<Vec<usize>>, [bool; 2], char, String, f64),
        }

        #[derive(Debug, PartialEq)]
        struct Road { length: u8 }

        #[derive(Debug, PartialEq)]
        struct Chain(Option<Box<Chain>>);
    }

    #[test]
    fn a_move_is_read_as_it_is_printed_or_more_briefly() {
        let build = |road| Order::Build { at: (-1, 2), road };
        let tour = Order::Tour(vec![vec![1, 2], vec![]], [true, false], 'x', "é".into(), 0.5);
        for (order, brief) in [
            (Order::Pass, " PASS\r\n"),
            (Order::Bid(5), "bid 5"),
            (build(None), "build -1 2 none"),
            (build(Some(Road { length: 3 })), "build -1,2 3"),
            (tour, "tour [[1 2][]] true false x é .5"),
        ] {
            assert_eq!(Words::read::<Order>(&format!("{order:?}")).as_ref(), Some(&order));
            assert_eq!(Words::read(brief), Some(order));
        }
        assert_eq!(Words::read("3 1 2"), Some(vec![3_usize, 1, 2]));
    }

    #[test]
    fn anything_else_is_no_move() {
        for text in ["", "bid", "bid -1", "bid 5 6", "5", "tour [[1", "fold"] {
            assert_eq!(Words::read::<Order>(text), None, "{text}");
        }
        assert_eq!(Words::read::<Vec<()>>("x"), None);
        assert_eq!(Words::read::<Chain>("x"), None);
    }
}
