//! Every schedule with at most so many preemptions, those with fewest first. A spurious wake-up
//! counts as one.

use std::collections::VecDeque;
use std::rc::Rc;

use super::strategy::{Choice, Strategy, Switch};

/// The schedule that follows `path` up to `at`, takes `pick` there, and then always the first choice.
struct Fork {
    path: Rc<[u8]>,
    at: usize,
    pick: u8,
}

pub struct Exhaustive {
    /// Untried forks, by how many preemptions they have.
    queues: Vec<VecDeque<Fork>>,
    /// The fewest preemptions of any fork that was dropped.
    dropped: Option<usize>,
    /// How many more schedules may begin.
    budget: usize,
    /// The running schedule: its choices, how many of them it has made, and its preemptions.
    path: Vec<u8>,
    made: usize,
    preemptions: usize,
    /// Its forks so far: position, pick and preemptions.
    forks: Vec<(usize, u8, usize)>,
    started: bool,
}

impl Exhaustive {
    pub fn new(bound: usize, budget: usize) -> Self {
        Self {
            queues: (0..=bound).map(|_| VecDeque::new()).collect(),
            dropped: None,
            budget,
            path: Vec::new(),
            made: 0,
            preemptions: 0,
            forks: Vec::new(),
            started: false,
        }
    }

    /// The fewest preemptions of any schedule not tried; `None` if there is no such schedule.
    pub fn frontier(&mut self) -> Option<usize> {
        self.file_forks();
        let queued = self.queues.iter().position(|queue| !queue.is_empty());
        queued.into_iter().chain(self.dropped).min()
    }

    fn file_forks(&mut self) {
        let path: Rc<[u8]> = self.path.as_slice().into();
        for (at, pick, preemptions) in self.forks.drain(..) {
            // What the budget can never reach is not kept, which bounds the memory.
            match self.queues.get_mut(preemptions).filter(|queue| queue.len() < self.budget) {
                Some(queue) => queue.push_back(Fork { path: path.clone(), at, pick }),
                None => self.dropped = Some(self.dropped.unwrap_or(usize::MAX).min(preemptions)),
            }
        }
    }
}

impl Strategy for Exhaustive {
    fn begin(&mut self) -> bool {
        self.file_forks();
        if self.budget == 0 {
            return false;
        }
        if std::mem::replace(&mut self.started, true) {
            let mut queues = self.queues.iter_mut().enumerate();
            let next = queues.find_map(|(count, queue)| Some((count, queue.pop_front()?)));
            let Some((preemptions, fork)) = next else { return false };
            self.path = [&fork.path[..fork.at], &[fork.pick]].concat();
            (self.made, self.preemptions) = (0, preemptions);
        }
        self.budget -= 1;
        true
    }

    fn choose(&mut self, choices: &[Choice]) -> usize {
        if self.made == self.path.len() {
            for (pick, choice) in choices.iter().enumerate().skip(1) {
                let cost = usize::from(choice.switch != Switch::Natural);
                self.forks.push((self.made, pick as u8, self.preemptions + cost));
            }
            self.path.push(0);
        }
        self.made += 1;
        self.path[self.made - 1].into()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Walks a tree of depth four, with two natural choices and one preemption at each fork.
    fn walk(bound: usize, budget: usize) -> (Vec<[usize; 4]>, Option<usize>) {
        let switches = [Switch::Natural, Switch::Natural, Switch::Preemption];
        let choices = switches.map(|switch| Choice { task: 0, switch });
        let (mut search, mut paths) = (Exhaustive::new(bound, budget), Vec::new());
        while search.begin() {
            paths.push([(); 4].map(|()| search.choose(&choices)));
        }
        (paths, search.frontier())
    }

    #[test]
    fn each_schedule_within_the_bound_is_tried_once_and_the_calmest_first() {
        for (bound, count, frontier) in [(0, 16, Some(1)), (1, 48, Some(2)), (4, 81, None)] {
            let (paths, reached) = walk(bound, 1000);
            assert_eq!((paths.len(), reached), (count, frontier));
            assert_eq!(BTreeSet::from_iter(&paths).len(), count);
            assert!(paths.is_sorted_by_key(|path| path.iter().filter(|&&pick| pick == 2).count()));
        }
    }

    #[test]
    fn a_smaller_budget_tries_the_same_schedules_first_and_claims_no_more() {
        let (all, _) = walk(2, 1000);
        for budget in 1..=all.len() {
            let frontier = [16, 48, 72].iter().filter(|&&count| budget >= count).count();
            assert_eq!(walk(2, budget), (all[..budget].to_vec(), Some(frontier)));
        }
    }
}
