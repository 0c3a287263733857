//! What to try next. Each hint rests on what the bot was seen to do, so none asks for what it does.

use super::Goal;
use super::walk::{Generation, Outcome};
use crate::base::Sources;
use crate::kinds::maze::graph::Maze;
use crate::language::lexer::{Lexeme, lex};
use crate::results::{Fault, Place};

pub const IGNORES_MESSAGES: &str = "the bot reads messages, but does exactly the same without \
    them. `here.read::<T>()` gives `None` unless `T` is the very type that was written: a `u8` \
    is not a `u32`. If the types agree, let what it reads decide its move";

pub const STALE_WARNINGS: &str = "`merge(.., Adjustment::refine)` believes whatever it read last, so \
    an old warning overwrites what a bot has lived through: merge with `Adjustment::reconcile`";

pub fn merges_with_refine(files: &Sources) -> bool {
    let says = |words: &[Lexeme]| {
        words.iter().map(|word| word.text).eq([",", "Adjustment", ":", ":", "refine"])
    };
    files.values().any(|text| lex(text).windows(5).any(says))
}

/// Mends the hint of a panic on a line that unwraps a message.
pub fn explain_unwrapped_read(fault: &mut Fault, files: &Sources) {
    let line = |at: &Place| files.get(&at.file)?.lines().nth(at.line.checked_sub(1)?);
    let has = |words: [&str; 2]| {
        fault
            .place
            .as_ref()
            .and_then(line)
            .is_some_and(|line| words.iter().any(|it| line.contains(it)))
    };
    if fault.name == Fault::PANICKED && has([".read(", ".read::"]) && has([".unwrap()", ".expect("])
    {
        fault.hint = "`here.read()` gives `None` where there is no message yet, or one of another \
            type than you ask for: use `unwrap_or_default()`, and read the type that you wrote"
            .to_owned();
    }
}

/// For a trial whose generation `worst` lost marks.
pub fn advise(goal: Goal, maze: &Maze, runs: &[Generation], worst: usize) -> Option<&'static str> {
    let (run, earlier) = (&runs[worst], &runs[..worst]);
    let any = |did: fn(&Generation) -> bool| runs.iter().any(did);
    let best = &maze.optima()[run.entry];
    let route = if goal == Goal::Greedy { &best.greedy_route } else { &best.quick_route };
    let is_explored = route.iter().all(|&node| earlier.iter().any(|it| it.conduct.visited[node]));
    let ended_alike = |other: &Generation| {
        (other.outcome, other.conduct.last_node) == (run.outcome, run.conduct.last_node)
    };
    Some(match run.outcome {
        Outcome::OutOfMoves if run.conduct.passed_exit => {
            "the bot walked past an exit and then ran out of moves: `here.moves_left()` says when to go back"
        }
        _ if !any(|it| it.conduct.wrote) => {
            "each generation starts from nothing: leave what it learns with `here.write(..)`, for later ones to read"
        }
        _ if runs.len() > 1 && !any(|it| it.conduct.read) => {
            "messages are left, but none is ever read: `here.read()` gives the one at this node"
        }
        Outcome::Died | Outcome::Stuck if !run.conduct.wrote_last => {
            "before each move, leave a message saying where you are going, so that the next generation can tell which move was fatal"
        }
        Outcome::Died if maze.arrive(100, run.conduct.last_node) > 0 && is_known(earlier, run) => {
            "the bot died at a node that a higher level survives, and that others had survived: work out the level that a whole route leaves you, before you take it"
        }
        Outcome::Died | Outcome::Stuck if earlier.iter().any(ended_alike) => {
            "an earlier generation ended at the same node: see whether the news reaches the nodes on every side of it, and whether anything overwrites it"
        }
        Outcome::Died | Outcome::Stuck => {
            "a scored generation tried a node that was not known to be safe: try those earlier, and carry the news back to the entry"
        }
        Outcome::OutOfMoves => {
            "the bot ran out of moves without reaching an exit: see where it goes round in circles"
        }
        Outcome::Left if !is_explored && !any(|it| it.conduct.passed_exit) => {
            "every generation left at its first exit, so part of the best route was never seen: the early ones are not scored, and can explore"
        }
        Outcome::Left if !is_explored => {
            "no earlier generation reached every node of the best route: send the early ones to the nodes that nobody has visited"
        }
        Outcome::Left if goal == Goal::Greedy => {
            "earlier generations saw every node of the best route, so see whether their news reached this one, and whether its plan gains all that it can before the cheapest way out"
        }
        Outcome::Left => {
            "earlier generations saw every node of the best route, so see whether their news reached this one, and whether a shorter route could be survived"
        }
        _ => return None,
    })
}

/// Whether some earlier generation got through the node at which `run` ended.
fn is_known(earlier: &[Generation], run: &Generation) -> bool {
    let node = run.conduct.last_node;
    earlier.iter().any(|it| it.conduct.visited[node] && it.conduct.last_node != node)
}
