//! Why a pair stands out, in a sentence.

use super::authors::Role;
use super::ranking::{Ranking, Scored};

/// `other` is the role of the second author.
pub fn why(scored: &Scored, other: Role, ranking: &Ranking) -> String {
    let other = match other {
        Role::Class => "the other",
        Role::Earlier => "the other, one being from an earlier year",
        Role::Solution => "the other, one being the course's solution",
        Role::Template => "the other, one being a public solution of botmark's",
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
    let mut why = format!(
        "Names aside, {source} of what is uncommon in the shorter program is also in {other}"
    );
    if scored.compiled > 0.0 {
        why += &format!(", as is {compiled} of its compiled code");
    }
    if scored.behaviour >= 0.25 {
        why += ", and they fall short on the same cases in the same way";
    }
    match ranking.usual_share {
        Some(usual) => why + &format!("; two classmates here usually share {:.0}%.", usual * 100.0),
        None => why + ".",
    }
}
