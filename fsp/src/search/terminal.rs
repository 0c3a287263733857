//! Finding the terminal sets: the sets of states that all reach one another and nothing else.
//!
//! A state is *settled* once it is known to reach the start or a terminal set already found, for
//! then it is in no other. Following each state's homeward successor settles most of them without
//! working out a single transition. The rest get Tarjan's search, cut short at the first settled
//! state or finished component. If that finds nothing, all states reach the start and are one set.

use std::collections::HashMap;

use super::moves::Moves;
use super::space::Space;
use crate::Result;
use crate::lts::{ERROR, TAU};

/// Marks of a state. Any other mark is its place in the order that Tarjan's search met states.
const UNSEEN: u32 = 0;
const SETTLED: u32 = u32::MAX;
const ON_CHAIN: u32 = u32::MAX - 1;

pub struct TerminalSet {
    /// Its state nearest the start.
    pub entry: u32,
    /// The visible actions inside it, in order.
    pub actions: Vec<u32>,
}

struct Finder<'s, 'p, const W: usize> {
    space: &'s mut Space<'p, W>,
    marks: Vec<u32>,
    visits: u32,
    /// By action: the mark of the latest state to have it.
    last_seen: Vec<u32>,
    /// Sets with the same actions pass the same tests, so only the nearest entry is kept.
    found: HashMap<Vec<u32>, u32>,
    moves: Moves<W>,
}

/// A state on the path of Tarjan's search.
struct Frame {
    mark: u32,
    low: u32,
    /// Where its untried successors begin.
    untried: usize,
}

/// Nearest first. The space must be complete, and free of ERROR.
pub fn terminal_sets<const W: usize>(space: &mut Space<W>) -> Result<Vec<TerminalSet>> {
    let mut finder = Finder {
        marks: vec![UNSEEN; space.store.len()],
        visits: 0,
        last_seen: vec![UNSEEN; space.occurs.len()],
        found: HashMap::new(),
        moves: Moves::default(),
        space,
    };
    finder.settle_all()?;
    if finder.found.is_empty() {
        let actions = finder.visible(|action| finder.space.occurs[action]);
        finder.found.insert(actions, 0);
    }
    let sets = finder.found.into_iter().map(|(actions, entry)| TerminalSet { entry, actions });
    let mut sets: Vec<_> = sets.collect();
    sets.sort_by_key(|set| set.entry);
    Ok(sets)
}

impl<const W: usize> Finder<'_, '_, W> {
    fn visible(&self, wanted: impl Fn(usize) -> bool) -> Vec<u32> {
        let shown = self.space.product.shown.iter().copied();
        shown.filter(|&action| action != TAU && wanted(action as usize)).collect()
    }

    fn settle_all(&mut self) -> Result<()> {
        self.marks[0] = SETTLED;
        let mut chain = Vec::new();
        for mut state in 0..self.marks.len() as u32 {
            while state != ERROR && self.marks[state as usize] == UNSEEN {
                self.marks[state as usize] = ON_CHAIN;
                chain.push(state);
                state = self.space.homeward[state as usize];
            }
            if let Some(&last) = chain.last()
                && (state == ERROR || self.marks[state as usize] == ON_CHAIN)
            {
                chain.iter().for_each(|&state| self.marks[state as usize] = UNSEEN);
                self.search(last)?;
            }
            chain.drain(..).for_each(|state| self.marks[state as usize] = SETTLED);
        }
        Ok(())
    }

    /// Settles `root`, and every state met on the way.
    fn search(&mut self, root: u32) -> Result<()> {
        let (mut met, mut path, mut untried) = (Vec::new(), Vec::<Frame>::new(), vec![root]);
        let first_mark = self.visits + 1;
        loop {
            if let Some(frame) = path.pop_if(|frame| frame.untried == untried.len()) {
                if frame.low == frame.mark {
                    self.record(&met[(frame.mark - first_mark) as usize..], frame.mark)?;
                    break;
                }
                path.last_mut()
                    .into_iter()
                    .for_each(|parent| parent.low = parent.low.min(frame.low));
                continue;
            }
            let Some(state) = untried.pop() else { break };
            let mark = self.marks[state as usize];
            if mark != UNSEEN {
                path.last_mut().into_iter().for_each(|frame| frame.low = frame.low.min(mark));
                continue;
            }
            met.push(state);
            let Some(frame) = self.enter(state, &mut untried)? else { break };
            path.push(frame);
            let words = self.marks.len() + met.len() + untried.len() + 4 * path.len();
            self.space.budget.fits(self.space.bytes() + 4 * words)?;
        }
        met.iter().for_each(|&state| self.marks[state as usize] = SETTLED);
        Ok(())
    }

    /// `None` if the state has a settled successor.
    fn enter(&mut self, state: u32, untried: &mut Vec<u32>) -> Result<Option<Frame>> {
        self.visits += 1;
        let mut frame = Frame { mark: self.visits, low: self.visits, untried: untried.len() };
        self.marks[state as usize] = frame.mark;
        let space = &mut *self.space;
        self.moves.truncate(0);
        space.product.moves(&space.store.key(state), &mut self.moves, space.budget)?;
        space.budget.work(self.moves.len() + space.store.take_collisions())?;
        space.store.warm(&self.moves.targets);
        for (step, target) in self.moves.moves.iter().zip(&self.moves.targets) {
            self.last_seen[step.action as usize] = frame.mark;
            let next = space.store.insert(target);
            match self.marks[next as usize] {
                SETTLED => return Ok(None),
                UNSEEN => untried.push(next),
                mark => frame.low = frame.low.min(mark),
            }
        }
        // Trying the successor nearest the start first soon meets a settled state.
        untried[frame.untried..].sort_unstable_by(|a, b| b.cmp(a));
        Ok(Some(frame))
    }

    fn record(&mut self, members: &[u32], first_mark: u32) -> Result<()> {
        self.space.budget.work(8 + self.last_seen.len() / 4)?;
        let actions = self.visible(|action| self.last_seen[action] >= first_mark);
        if !self.found.contains_key(&actions) {
            self.space.budget.keep(64 + 4 * actions.len())?;
        }
        let entry = self.found.entry(actions).or_insert(u32::MAX);
        *entry = members.iter().fold(*entry, |nearest, &state| nearest.min(state));
        Ok(())
    }
}
