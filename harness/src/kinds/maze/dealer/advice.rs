//! What to try next, from what a family was seen to do.

use super::family::Tally;

/// For the `heats` on one maze. `is_behind` says that a house family did better overall.
pub fn advise(heats: &[&Tally], is_behind: bool) -> Option<&'static str> {
    let sum = |part: fn(&Tally) -> u32| heats.iter().map(|it| u64::from(part(it))).sum::<u64>();
    let (left, lost, deals) = (sum(|it| it.left), sum(|it| it.lost), sum(|it| it.deals));
    let has_spawned = heats.iter().any(|it| it.left + it.perished + it.lost > 1);
    Some(if !has_spawned {
        "a level stops at 100, but a family's total does not: `here.spawn(..)` makes more members"
    } else if sum(|it| it.retired) == 0 {
        "nobody left before the countdown: a rich member that leaves banks its level, and makes room for a child"
    } else if lost * 5 > left {
        "many members were still inside when the countdown ended: be within reach of an exit by then"
    } else if !is_behind {
        return None;
    } else if sum(|it| it.moves_to_exits) * 4 < sum(|it| it.moves) {
        "the family spends most of its moves away from the exits: find where moves gain, and stay there"
    } else if sum(|it| it.cheated) * 8 > deals {
        "many partners cheated: `dealt` tells a bot who did, and a note or a message can tell its kin"
    } else if sum(|it| it.cooperated) * 2 < deals {
        "most offers were to defect, and partners answer in kind: two that defect gain least"
    } else {
        return None;
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_is_not_told_to_do_what_it_does() {
        let told = |tally: &Tally| advise(&[tally], true).unwrap_or_default();
        let mut tally = Tally { left: 1, moves: 40, deals: 40, cooperated: 40, ..Tally::default() };
        assert!(told(&tally).contains("spawn"));
        tally.perished = 5;
        assert!(told(&tally).starts_with("nobody left before"));
        tally.retired = 1;
        assert!(told(&tally).contains("away from the exits"));
        tally.moves_to_exits = 20;
        assert_eq!(told(&tally), "");
    }
}
