#!/usr/bin/env python3
"""Times marking a crate with three dependencies against a warm `cargo test` of it.

Usage: bench/tested/dependencies.py [BOTMARK] [ROUNDS]
"""

import sys
import tempfile
from pathlib import Path

from run import print_medians, timed

MANIFEST = """[package]
name = "cards"
edition = "2021"

[dependencies]
itertools = "0.14"
rand = "0.9"
thiserror = "2"
"""

LIBRARY = """use itertools::Itertools;
use rand::seq::SliceRandom;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DealError {
    #[error("only {0} cards are left")]
    TooFew(usize),
}

/// ```
/// assert_eq!(cards::deal(5).unwrap().len(), 5);
/// ```
pub fn deal(count: usize) -> Result<Vec<u8>, DealError> {
    let mut deck: Vec<u8> = (0..52).collect();
    deck.shuffle(&mut rand::rng());
    deck.get(..count).map(<[u8]>::to_vec).ok_or(DealError::TooFew(deck.len()))
}

fn pairs(hand: &[u8]) -> usize {
    hand.iter().tuple_combinations().filter(|(a, b)| *a % 13 == *b % 13).count()
}

pub fn describe(hand: &[u8]) -> String {
    format!("{} pairs in {}", pairs(hand), hand.iter().sorted().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_card_comes_twice() {
        assert!(deal(52).unwrap().iter().all_unique());
    }

    #[test]
    fn a_deck_runs_out() {
        assert_eq!(deal(53), Err(DealError::TooFew(52)));
    }

    #[test]
    fn pairs_are_counted() {
        assert_eq!(pairs(&[0, 13, 26, 1]), 3);
    }

    #[test]
    fn a_hand_is_sorted() {
        assert!(describe(&[14, 1]).ends_with("1 14"));
    }
}
"""


def main() -> None:
    botmark = str(Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/botmark").resolve())
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 7
    times: dict[str, list[tuple[float, float]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch)
        course, crate = top / "course", top / "cards"
        library = crate / "src/lib.rs"
        library.parent.mkdir(parents=True)
        library.write_text(LIBRARY)
        (crate / "Cargo.toml").write_text(MANIFEST)
        env = {"BOTMARK_CACHE": str(top / "cache"), "CARGO_TARGET_DIR": str(top / "target")}
        times["cargo test, first"] = [timed(["cargo", "test"], crate, env)]
        timed([botmark, "init", str(course), "--from", str(crate)], top, env)
        times["botmark check, first"] = [timed([botmark, "check"], course, env)]
        for turn in range(rounds):
            # New code each time, as a new student's would be.
            edited = LIBRARY.replace("cards are left", f"cards are left ({turn})")
            library.write_text(edited.replace("pairs in", f"pairs ({turn}) in"))
            for name, command, folder in [
                ("cargo test, warm", ["cargo", "test", "--offline"], crate),
                ("botmark, a new submission", [botmark, "test", str(library)], course),
            ]:
                times.setdefault(name, []).append(timed(command, folder, env))
    print_medians(times, rounds)


if __name__ == "__main__":
    main()
