//! Runs one interleaving of a scenario, and logs it.
//!
//! A bot enters `trade` as early as it can and runs to its first await. It can touch nothing shared
//! before that, so a later arrival is the same as a later first step, and need not be tried.

use botmark_sdk::Offer;
use botmark_sdk::executor::{Call, Op, Order, Stay, Step};
use botmark_sdk::locks::Locks;

use super::log::{Act, Event, Log};
use super::scenario::{Closing, Scenario};
use super::strategy::{Choice, Strategy, Switch};
use crate::results::Fault;
use crate::sandbox::{Halt, protocol_fault};

/// A task spins if it takes a lock this often while nobody is asked, is paid or returns.
pub const SPIN: u32 = 32;
/// After a spin, tasks take turns; this many each, with nothing to show, is a stall.
const IDLE_TURNS: u32 = 6;
/// Several times what the largest scenario needs.
const MOST_CALLS: usize = 1000;

/// A student's node, new for each schedule.
pub trait Node {
    fn step(&mut self, task: u8, order: Order) -> Result<Step, Halt>;

    /// What it has printed since last asked, if anyone is watching.
    fn printed(&mut self) -> String {
        String::new()
    }
}

pub struct Schedule<'a> {
    scenario: &'a Scenario,
    node: &'a mut dyn Node,
    strategy: &'a mut dyn Strategy,
    locks: Locks,
    log: Log,
    /// How many calls of `trade` or `close` each task has begun.
    begun: Vec<u8>,
    /// How often each task has taken a lock since anything was achieved.
    idle: Vec<u32>,
    last: usize,
    /// Whether `last` is still in the same call.
    running: bool,
    spurious_left: u32,
    has_spun: bool,
    calls: usize,
}

impl<'a> Schedule<'a> {
    pub fn play(
        scenario: &'a Scenario,
        node: &'a mut dyn Node,
        strategy: &'a mut dyn Strategy,
        spurious_wakeups: u32,
    ) -> anyhow::Result<Log> {
        let tasks = scenario.closer() + 1;
        let mut schedule = Self {
            scenario,
            node,
            strategy,
            locks: Locks::new(tasks),
            log: Log { events: Vec::with_capacity(64), files: Vec::new() },
            begun: vec![0; tasks],
            idle: vec![0; tasks],
            last: 0,
            running: false,
            spurious_left: spurious_wakeups,
            has_spun: false,
            calls: 0,
        };
        if let Err(halt) = schedule.run() {
            schedule.note(schedule.last, Act::Crashes(Box::new(halt.into_fault()?)), None);
        }
        Ok(schedule.log)
    }

    fn run(&mut self) -> Result<(), Halt> {
        let closer = self.scenario.closer();
        (0..closer).try_for_each(|bot| self.arrive(bot))?;
        let mut choices = Vec::new();
        loop {
            self.list(&mut choices);
            if self.has_spun {
                // Taking turns lets the rest of a busy-waiting broker be judged.
                choices.retain(|choice| choice.switch != Switch::Spurious);
                choices.sort_by_key(|choice| (choice.task + closer - self.last) % (closer + 1));
                choices.truncate(1);
            }
            let task = match choices.len() {
                0 => return Ok(()),
                1 => choices[0].task,
                _ => choices[self.strategy.choose(&choices)].task,
            };
            if self.begun[task] > 0 {
                self.resume(task)?;
            } else {
                self.close()?;
            }
        }
    }

    fn can_run(&self, task: usize) -> bool {
        let deals = |call: Call| matches!(call.op, Op::Ask(..) | Op::Pay(..));
        let benched = self.has_spun
            && self.idle[task] >= IDLE_TURNS
            && !self.locks.awaited(task).is_some_and(deals);
        self.locks.can_run(task) && !benched
    }

    /// Lists what may happen next, a natural choice first, and logs a stall.
    fn list(&mut self, choices: &mut Vec<Choice>) {
        let closer = self.scenario.closer();
        choices.clear();
        let stalled = !(0..=closer).any(|task| self.can_run(task));
        if stalled {
            self.stall();
        }
        let may_close =
            self.begun[closer] == 0 && (stalled || self.scenario.closing == Closing::AnyTime);
        if stalled && !may_close {
            return;
        }
        let current = Some(self.last).filter(|&last| self.running && self.can_run(last));
        choices.extend(current.map(|task| Choice { task, switch: Switch::Natural }));
        let switch = if current.is_some() { Switch::Preemption } else { Switch::Natural };
        for task in (0..=closer).filter(|&task| Some(task) != current) {
            if self.can_run(task) || task == closer && may_close {
                choices.push(Choice { task, switch });
            }
        }
        for task in (0..=closer).filter(|_| self.spurious_left > 0) {
            if self.locks.is_asleep(task) && self.locks.blocker(task).is_none() {
                choices.push(Choice { task, switch: Switch::Spurious });
            }
        }
    }

    fn stall(&mut self) {
        for task in 0..=self.scenario.closer() {
            if let Some(call) = self.locks.awaited(task) {
                let behind = self.locks.blocker(task).filter(|_| !self.locks.is_asleep(task));
                self.note(task, Act::Stuck { behind }, call.source);
            }
        }
        self.note(self.last, Act::Stall, None);
    }

    /// Starts the bot's next visit, if it has one.
    fn arrive(&mut self, bot: usize) -> Result<(), Halt> {
        let stay = Stay { bot: bot as u8, visit: self.begun[bot] };
        if self.scenario.bots.get(bot).is_none_or(|bot| usize::from(stay.visit) == bot.offers.len())
        {
            return Ok(());
        }
        self.begun[bot] += 1;
        self.note(bot, Act::Arrives(stay), None);
        self.step(bot, Order::Trade(self.scenario.badge(stay)))?;
        self.running = false;
        Ok(())
    }

    fn close(&mut self) -> Result<(), Halt> {
        let closer = self.scenario.closer();
        self.begun[closer] = 1;
        self.idle.fill(0);
        self.note(closer, Act::Closes, None);
        self.step(closer, Order::Close)?;
        // As with an arrival, a pause before the first await would show nothing new.
        if self.can_run(closer) { self.resume(closer) } else { Ok(()) }
    }

    fn resume(&mut self, task: usize) -> Result<(), Halt> {
        let spurious = self.locks.is_asleep(task);
        self.spurious_left -= u32::from(spurious);
        let call = self.locks.grant(task).ok_or_else(protocol_fault)?;
        let act = match call.op {
            Op::Wait(_) => Act::Wakes { spurious },
            op => Act::Does(op, Vec::new()),
        };
        self.note(task, act, call.source);
        match call.op {
            Op::Ask(..) | Op::Pay(..) => self.idle.fill(0),
            _ => self.idle[task] += 1,
        }
        if self.idle[task] == SPIN {
            self.has_spun = true;
            self.idle.fill(0);
            self.note(task, Act::Spins, call.source);
        }
        let offer = match call.op {
            Op::Ask(asked, _) => self.scenario.offer(asked),
            _ => Offer::Cooperate,
        };
        self.step(task, Order::Resume(offer))
    }

    fn step(&mut self, task: usize, order: Order) -> Result<(), Halt> {
        (self.last, self.running) = (task, true);
        let step = self.node.step(task as u8, order);
        let printed = self.node.printed();
        if !printed.is_empty() {
            self.note(task, Act::Prints(printed), None);
        }
        let mut step = step?;
        self.vet(&step)?;
        self.log.files.append(&mut step.new_files);
        for call in step.calls {
            let woken = self.locks.apply(task, call, |sleepers| {
                let natural = |&task: &usize| Choice { task, switch: Switch::Natural };
                self.strategy.choose(&sleepers.iter().map(natural).collect::<Vec<_>>())
            });
            // Other awaits are logged when they are granted.
            if !call.op.is_awaited() || matches!(call.op, Op::Wait(_)) {
                self.note(task, Act::Does(call.op, woken), call.source);
            }
        }
        if step.returned {
            self.note(task, Act::Returns, None);
            self.idle.fill(0);
            self.running = false;
            self.arrive(task)?;
        }
        Ok(())
    }

    /// A step is the guest's word, so nothing in it is relied on unchecked.
    fn vet(&mut self, step: &Step) -> Result<(), Fault> {
        self.calls += step.calls.len();
        if self.calls > MOST_CALLS {
            let message = format!("made over {MOST_CALLS} calls to the SDK in one schedule");
            return Err(Fault::new(Fault::OUT_OF_FUEL, message, "look for a loop that never ends"));
        }
        if !step.is_orderly() {
            return Err(Fault::new(
                "foreign-await",
                "paused on something other than one `lock`, `wait`, `offer` or `pay`",
                "await only those and your own `async fn`s, one at a time; write no future of your own",
            ));
        }
        let issued = |stay: Stay| {
            let begun = self.begun[..self.scenario.closer()].get(usize::from(stay.bot));
            begun.is_some_and(|&begun| stay.visit < begun)
        };
        let handles_are_real = step.calls.iter().all(|call| match call.op {
            Op::Ask(asked, about) => issued(asked) && issued(about),
            Op::Pay(paid, _) => issued(paid),
            _ => true,
        });
        let files_are_sane = step.new_files.len() <= step.calls.len()
            && step.new_files.iter().all(|file| file.len() < 1000);
        if handles_are_real && files_are_sane { Ok(()) } else { Err(protocol_fault()) }
    }

    fn note(&mut self, task: usize, act: Act, source: Option<(u32, u32)>) {
        self.log.events.push(Event { task, act, source });
    }
}
