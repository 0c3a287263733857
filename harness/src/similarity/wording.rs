//! Why a pair stands out, in a sentence.

use super::authors::Role;
use super::ranking::{Ranking, Scored};

/// `other` is the role of the second author.
pub fn why(scored: &Scored, other: Role, ranking: &Ranking) -> String {
    let other = match other {
        Role::Class => "these two",
        Role::Earlier => "this and an earlier year's work",
        Role::Solution => "this and the course's solution",
        Role::Template => "this and a public solution of botmark's",
    };
    if scored.is_verbatim {
        return "Apart from names, comments, order and layout, this is the reference solution."
            .to_owned();
    }
    if scored.pair.iter().any(|it| ranking.too_short.binary_search(it).is_ok()) {
        return "There is too little here, beyond what was given or is common, to judge."
            .to_owned();
    }
    let [source, compiled] = scored.shares.map(|share| format!("{:.0}%", share * 100.0));
    let mut why =
        format!("Names aside, {other} share {source} of what is uncommon in the shorter one");
    if scored.compiled > 0.0 {
        why += &format!(" and {compiled} of its compiled code");
    }
    if scored.behaviour >= 0.25 {
        why += ", and they fall short on the same cases in the same way";
    }
    match ranking.usual_share {
        Some(usual) => why + &format!("; two classmates here usually share {:.0}%.", usual * 100.0),
        None => why + ".",
    }
}
