//! A scheduler's record of locks and wait sets. Not for students. In marking, the one that counts
//! lives in the harness, out of the broker's reach.

#![allow(missing_docs)]

use crate::executor::{Call, Op};

pub struct Locks {
    /// What each task is awaiting.
    awaited: Vec<Option<Call>>,
    /// Whether each task is in a wait set.
    asleep: Vec<bool>,
    /// Each locked monitor, with its holder.
    held: Vec<(u32, usize)>,
}

impl Locks {
    pub fn new(tasks: usize) -> Self {
        Self { awaited: vec![None; tasks], asleep: vec![false; tasks], held: Vec::new() }
    }

    pub fn awaited(&self, task: usize) -> Option<Call> {
        self.awaited[task]
    }

    pub fn is_asleep(&self, task: usize) -> bool {
        self.asleep[task]
    }

    /// Who holds the lock that `task` needs next.
    pub fn blocker(&self, task: usize) -> Option<usize> {
        let (Op::Lock(needed) | Op::Wait(needed)) = self.awaited[task]?.op else { return None };
        self.held.iter().find(|(monitor, _)| *monitor == needed).map(|&(_, holder)| holder)
    }

    pub fn can_run(&self, task: usize) -> bool {
        self.awaited[task].is_some() && !self.asleep[task] && self.blocker(task).is_none()
    }

    /// Ends the await of a task that has no [`blocker`](Self::blocker).
    pub fn grant(&mut self, task: usize) -> Option<Call> {
        let call = self.awaited[task].take()?;
        self.asleep[task] = false;
        if let Op::Lock(monitor) | Op::Wait(monitor) = call.op {
            self.held.push((monitor, task));
        }
        Some(call)
    }

    /// Takes in a call that `task` made, and says whom it woke. Where `notify_one` finds several
    /// sleepers, `pick` gives the position of one.
    pub fn apply(
        &mut self,
        task: usize,
        call: Call,
        pick: impl FnOnce(&[usize]) -> usize,
    ) -> Vec<usize> {
        if let Op::Unlock(monitor) | Op::Wait(monitor) = call.op {
            self.held.retain(|&hold| hold != (monitor, task));
        }
        let (Op::NotifyOne(monitor) | Op::NotifyAll(monitor)) = call.op else {
            self.awaited[task] = call.op.is_awaited().then_some(call);
            self.asleep[task] = matches!(call.op, Op::Wait(_));
            return Vec::new();
        };
        let sleeps_here = |&other: &usize| {
            self.asleep[other] && self.awaited[other].is_some_and(|c| c.op == Op::Wait(monitor))
        };
        let mut woken: Vec<usize> = (0..self.asleep.len()).filter(sleeps_here).collect();
        if matches!(call.op, Op::NotifyOne(_)) && woken.len() > 1 {
            woken = vec![woken[pick(&woken)]];
        }
        woken.iter().for_each(|&other| self.asleep[other] = false);
        woken
    }
}
