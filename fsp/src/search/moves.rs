//! The transitions that leave a state of a [`Product`].

use super::product::{ENDED, Follower, Product, REFUSES, SEVERAL};
use crate::lts::ERROR;
use crate::{Budget, Result, limits};

#[derive(Clone, Copy)]
pub struct Move {
    /// Before hiding.
    pub action: u32,
    /// It leads to ERROR, so its target means nothing.
    pub fails: bool,
}

/// Moves, and beside them the keys of their targets.
#[derive(Default)]
pub struct Moves<const W: usize> {
    pub moves: Vec<Move>,
    pub targets: Vec<[u64; W]>,
}

impl<const W: usize> Moves<W> {
    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.moves.truncate(length);
        self.targets.truncate(length);
    }

    #[inline]
    fn push(&mut self, step: Move, target: [u64; W]) {
        self.moves.push(step);
        self.targets.push(target);
    }
}

impl Product<'_> {
    /// Adds the moves from `key` to `out`.
    #[inline]
    pub fn moves<const W: usize>(
        &self,
        key: &[u64; W],
        out: &mut Moves<W>,
        budget: &Budget,
    ) -> Result<()> {
        if key[0] & ENDED != 0 {
            return Ok(());
        }
        let first = out.len();
        self.enabled(key, out, budget)?;
        if !self.urgent.is_empty() {
            self.prefer_urgent(out, first);
        }
        if !self.ends.is_empty() {
            self.merge_ends(out, first, budget)?;
        }
        Ok(())
    }

    fn enabled<const W: usize>(
        &self,
        key: &[u64; W],
        out: &mut Moves<W>,
        budget: &Budget,
    ) -> Result<()> {
        let first = out.len();
        let mut tried = self.leaders.len();
        for leader in &self.leaders {
            let state = leader.field.get(key) as usize;
            let offers = leader.rows[state] as usize..leader.rows[state + 1] as usize;
            'offers: for offer in &leader.offers[offers] {
                let followers = offer.followers.start as usize..offer.followers.end as usize;
                let followers = &self.followers[followers];
                let mut step = Move { action: offer.action, fails: offer.to == ERROR };
                let (mut target, mut several) = (*key, false);
                leader.field.set(&mut target, offer.to);
                tried += 1 + W / 4;
                for follower in followers {
                    tried += 1;
                    let state = follower.field.get(key);
                    let outcome = follower.column.get(state as usize).copied();
                    match outcome.unwrap_or_else(|| follower.search(state)) {
                        to @ ..SEVERAL => follower.field.set(&mut target, to),
                        REFUSES => continue 'offers,
                        SEVERAL => several = true,
                        _ => step.fails = true,
                    }
                }
                out.push(step, target);
                if several && !step.fails {
                    branch(key, followers, out, first, budget)?;
                } else if W > 8 {
                    budget.fits(out.len() * 8 * W)?;
                }
            }
        }
        budget.work(1 + tried / 2)
    }

    fn prefer_urgent<const W: usize>(&self, out: &mut Moves<W>, first: usize) {
        let mut kept = first;
        for at in first..out.len() {
            if self.urgent[out.moves[at].action as usize] {
                (out.moves[kept], out.targets[kept]) = (out.moves[at], out.targets[at]);
                kept += 1;
            }
        }
        if kept > first {
            out.truncate(kept);
        }
    }

    /// Sends every move to a finished state to the one END.
    fn merge_ends<const W: usize>(
        &self,
        out: &mut Moves<W>,
        first: usize,
        budget: &Budget,
    ) -> Result<()> {
        let last = out.len();
        budget.work((last - first) * self.ends.len() / 4)?;
        for at in first..last {
            let target = out.targets[at];
            if !out.moves[at].fails
                && self.ends.iter().all(|(field, end)| field.get(&target) == *end)
            {
                self.enabled(&target, out, budget)?;
                if out.len() == last {
                    out.targets[at] = [0; W];
                    out.targets[at][0] = ENDED;
                }
                out.truncate(last);
            }
        }
        Ok(())
    }

    /// The component that `action` takes from `key` to ERROR.
    pub fn culprit<const W: usize>(&self, key: &[u64; W], action: u32) -> String {
        let label = &self.labels[action as usize];
        let mut components = self.components.iter().zip(&self.fields);
        let found = components.find(|(component, field)| {
            let mut edges = component.lts.edges(field.get(key)).iter();
            edges.any(|edge| {
                edge.to == ERROR && component.lts.labels[edge.action as usize] == *label
            })
        });
        found.map(|(component, _)| component.name.clone()).unwrap_or_default()
    }
}

/// Repeats the last move for every combination of the followers' outcomes.
#[inline(never)]
fn branch<const W: usize>(
    key: &[u64; W],
    followers: &[Follower],
    out: &mut Moves<W>,
    first_of_state: usize,
    budget: &Budget,
) -> Result<()> {
    let first = out.len() - 1;
    for follower in followers {
        let outcomes = follower.lts.edges_on(follower.field.get(key), follower.action);
        if outcomes.len() == 1 {
            continue;
        }
        let last = out.len();
        let more = (last - first).saturating_mul(outcomes.len() - 1);
        let total = last.saturating_add(more);
        limits::within(total - first_of_state, limits::BRANCHES, "transitions from one state")?;
        budget.fits(total * 8 * (W + 1))?;
        budget.work(more * (1 + W / 4))?;
        for at in first..last {
            for outcome in &outcomes[1..] {
                let (mut step, mut target) = (out.moves[at], out.targets[at]);
                step.fails |= outcome.to == ERROR;
                follower.field.set(&mut target, outcome.to);
                out.push(step, target);
            }
            // ERROR sorts last, so it is not the first of several.
            follower.field.set(&mut out.targets[at], outcomes[0].to);
        }
    }
    Ok(())
}
