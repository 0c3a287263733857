//! What a bot can work out about a node's effect on its level.

use crate::MAX_RESOURCES;

const LARGEST: i8 = 100;

crate::message! {
    /// What is known of one node's adjustment, a whole number from -100 to 100.
    ///
    /// Going from 40 to 55 shows that it is exactly +15. Going from 75 to 100 shows only that it
    /// is at least +25, because levels stop at 100.
    ///
    /// ```
    /// # use botmark_sdk::Adjustment;
    /// let mut known = Adjustment::observed(75, 100);
    /// assert_eq!(known, Adjustment::AtLeast(25));
    ///
    /// known.refine(Adjustment::observed(10, 50));
    /// assert_eq!(known, Adjustment::Exact(40));
    /// assert_eq!(known.worst_case(70), 100);
    /// ```
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
    pub enum Adjustment {
        /// Nothing has been seen yet.
        #[default]
        Unknown,
        /// Exactly this much.
        Exact(i8),
        /// This much or more: a bot reached the cap there.
        AtLeast(i8),
        /// This much or less: a bot died there.
        AtMost(i8),
    }
}

impl Adjustment {
    /// What a bot learns from arriving with `before` and then having `after`.
    ///
    /// At an entry, `before` is 0. An `after` of 0 means that the bot died.
    pub fn observed(before: u8, after: u8) -> Self {
        let change = after.min(MAX_RESOURCES) as i8 - before.min(MAX_RESOURCES) as i8;
        match after {
            0 => Self::between(-LARGEST, change),
            MAX_RESOURCES.. => Self::between(change, LARGEST),
            _ => Self::Exact(change),
        }
    }

    /// Adds what the bot has just seen. If the two cannot both be true, `other` wins.
    pub fn refine(&mut self, other: Self) {
        let lowest = self.lowest().max(other.lowest());
        let highest = self.highest().min(other.highest());
        *self = if lowest <= highest { Self::between(lowest, highest) } else { other };
    }

    /// The adjustment, if it is known exactly.
    pub fn exact(self) -> Option<i8> {
        (self.lowest() == self.highest()).then_some(self.lowest())
    }

    /// The least that it can be.
    pub fn lowest(self) -> i8 {
        match self {
            Self::Exact(amount) | Self::AtLeast(amount) => amount,
            Self::Unknown | Self::AtMost(_) => -LARGEST,
        }
    }

    /// The most that it can be.
    pub fn highest(self) -> i8 {
        match self {
            Self::Exact(amount) | Self::AtMost(amount) => amount,
            Self::Unknown | Self::AtLeast(_) => LARGEST,
        }
    }

    /// The lowest level that a bot arriving with `level` could have there; 0 is dead.
    pub fn worst_case(self, level: u8) -> u8 {
        after(level, self.lowest())
    }

    /// The highest level that a bot arriving with `level` could have there; 0 is dead.
    pub fn best_case(self, level: u8) -> u8 {
        after(level, self.highest())
    }

    /// Adds what a message says about the same node. Use it with [`Map::merge`](crate::Map::merge).
    ///
    /// A dead bot writes nothing, so word of a death is a guess that was written before the move.
    /// Where two notes cannot both be true, this keeps the one that a bot lived through, where
    /// [`refine`](Self::refine) would let an old warning overwrite it.
    ///
    /// ```
    /// # use botmark_sdk::Adjustment;
    /// let (fact, warning) = (Adjustment::observed(30, 25), Adjustment::observed(30, 0));
    /// for (mut note, found) in [(fact, warning), (warning, fact)] {
    ///     note.reconcile(found);
    ///     assert_eq!(note, Adjustment::Exact(-5));
    /// }
    /// ```
    #[inline]
    pub fn reconcile(&mut self, other: Self) {
        if other.highest() >= self.lowest() {
            self.refine(other);
        }
    }

    fn between(lowest: i8, highest: i8) -> Self {
        match (lowest > -LARGEST, highest < LARGEST) {
            _ if lowest == highest => Self::Exact(lowest),
            (true, _) => Self::AtLeast(lowest),
            (false, true) => Self::AtMost(highest),
            (false, false) => Self::Unknown,
        }
    }
}

fn after(level: u8, adjustment: i8) -> u8 {
    level.saturating_add_signed(adjustment).min(MAX_RESOURCES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_pair_of_observations_rules_out_the_truth() {
        for truth in -100..=100 {
            for (first, second) in (0..=100).map(|level| (level, 100 - level)) {
                let mut known = Adjustment::observed(first, after(first, truth));
                known.refine(Adjustment::observed(second, after(second, truth)));
                assert!((known.lowest()..=known.highest()).contains(&truth));
                assert_eq!(known.worst_case(first), after(first, truth));
                assert_eq!(known.best_case(second), after(second, truth));
            }
        }
    }
}
