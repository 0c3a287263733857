//! Questions about all the runs of a transition system. Runs that reach ERROR end there.

use std::collections::HashMap;
use std::hash::Hash;

use super::{ERROR, Lts, TAU, Trace};
use crate::search::Store;
use crate::{Budget, Result};

/// Takes an observer's state by number and an action to its next state, or `None` to object.
type Step<'a> = &'a mut dyn FnMut(u32, u32) -> Option<u32>;

impl Lts {
    /// Runs an observer beside every run. `step` gives its next state after a visible label, or
    /// `None` to object, which ends that run. It is called once for each pair that can occur.
    ///
    /// Gives a shortest run that ends in an objection.
    pub fn observe<S: Clone + Eq + Hash>(
        &self,
        start: S,
        mut step: impl FnMut(&S, &str) -> Option<S>,
        budget: &Budget,
    ) -> Result<Option<Trace>> {
        let mut numbers = HashMap::from([(start.clone(), 0)]);
        let mut states = vec![start];
        let mut numbered = |state: u32, action: u32| {
            let next = step(&states[state as usize], &self.labels[action as usize])?;
            Some(*numbers.entry(next).or_insert_with_key(|next| {
                states.push(next.clone());
                states.len() as u32 - 1
            }))
        };
        self.first_objection(&mut numbered, budget)
    }

    fn first_objection(&self, step: Step, budget: &Budget) -> Result<Option<Trace>> {
        let mut answers: Vec<Option<Option<u32>>> = Vec::new();
        let mut pairs = Store::<1>::new([0]);
        let mut arrivals = vec![(0, TAU)];
        let (mut objection, mut at) = (None, 0);
        while at < pairs.len() as u32 {
            let [pair] = pairs.key(at);
            let (observer, state) = ((pair >> 32) as u32, pair as u32);
            let row = observer as usize * self.labels.len();
            let needed = answers.len().max(row + self.labels.len());
            budget.fits(8 * (needed + arrivals.len()) + pairs.bytes())?;
            budget.work(1 + self.edges(state).len() + pairs.take_collisions())?;
            answers.resize(needed, None);
            pairs.reserve(self.edges(state).len());
            for edge in self.edges(state) {
                let next = match edge.action {
                    TAU => Some(observer),
                    action => *answers[row + action as usize]
                        .get_or_insert_with(|| step(observer, action)),
                };
                match next {
                    None => objection = objection.or(Some((at, edge.action))),
                    Some(_) if edge.to == ERROR => {}
                    Some(next) => {
                        let pair = [u64::from(next) << 32 | u64::from(edge.to)];
                        if pairs.insert(&pair) as usize == arrivals.len() {
                            arrivals.push((at, edge.action));
                        }
                    }
                }
            }
            at += 1;
        }
        Ok(objection.map(|last| {
            let back = std::iter::successors(Some(last), |&(at, _)| {
                (at != 0).then(|| arrivals[at as usize])
            });
            let mut trace: Trace =
                back.map(|(_, action)| self.labels[action as usize].clone()).collect();
            trace.reverse();
            trace
        }))
    }
}
