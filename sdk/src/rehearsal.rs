//! A broker run natively, under one random schedule.

use crate::executor::{Badge, Call, Executor, Op, Order, Stay};
use crate::locks::Locks;
use crate::visit::Dice;
use crate::{Broker, Offer};

const MOST_STEPS: usize = 10_000;

/// Sends bots to your [`Broker`] in plain `cargo test`, where a debugger works.
///
/// Each seed gives one interleaving, always the same. Its steps are printed, so a failing test shows
/// them. What should have happened is for you to assert; `botmark test` is far more thorough, and
/// adds spurious wake-ups.
///
/// ```no_run
/// # use botmark_sdk::prelude::*;
/// # #[derive(Default)] struct Node;
/// # impl Broker for Node { async fn trade(&self, _: Trader) {} async fn close(&self) {} }
/// use botmark_sdk::testing::Rehearsal;
///
/// let pair = Rehearsal::new().bot(0, Offer::Cooperate).bot(1, Offer::Defect);
/// for seed in 0..100 {
///     let ending = pair.run::<Node>(seed);
///     assert_eq!(ending.payments, [[-5], [20]]);
///     assert!(ending.waiting_at_close.is_empty());
/// }
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Rehearsal {
    bots: Vec<Part>,
    closes_early: bool,
}

#[derive(Debug, Clone)]
struct Part {
    family: u8,
    offer: Offer,
    distrusts: u64,
    visits: u8,
}

/// How a [`Rehearsal`] went. Bots are numbered from 0, in the order in which they were added.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// Each call of `offer`, in order: who was asked, and about whom.
    pub asks: Vec<(usize, usize)>,
    /// For each bot, every amount that it was paid.
    pub payments: Vec<Vec<i8>>,
    /// The bots that were inside `trade` when `close` was called.
    pub waiting_at_close: Vec<usize>,
    /// The bots that were still inside `trade` at the very end.
    pub never_left: Vec<usize>,
    /// Whether `close` returned.
    pub closed: bool,
}

impl Rehearsal {
    /// No bots yet, and a node that is closed once nothing else can run.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a bot that visits once, trusts everyone and makes `offer`.
    ///
    /// # Panics
    /// If `family` is over 63, or this is the 27th bot.
    pub fn bot(mut self, family: u8, offer: Offer) -> Self {
        assert!(self.bots.len() < 26, "a rehearsal has at most 26 bots");
        self.bots.push(Part { family: checked(family), offer, distrusts: 0, visits: 1 });
        self
    }

    /// Makes the last bot added distrust `family`.
    ///
    /// # Panics
    /// If there is no bot yet, or `family` is over 63.
    pub fn distrusting(mut self, family: u8) -> Self {
        self.last().distrusts |= 1 << checked(family);
        self
    }

    /// Makes the last bot added call `trade` this many times, one after another.
    ///
    /// # Panics
    /// If there is no bot yet.
    pub fn visiting(mut self, times: u8) -> Self {
        self.last().visits = times;
        self
    }

    /// Lets `close` be called at any moment.
    pub fn closing_early(self) -> Self {
        Self { closes_early: true, ..self }
    }

    /// Makes a new `B`, and runs the bots through it in the order that `seed` decides.
    ///
    /// # Panics
    /// If the broker panics, spins, or awaits anything but the SDK's calls.
    pub fn run<B: Broker + Default + 'static>(&self, seed: u64) -> Ending {
        let closer = self.bots.len();
        let (mut executor, dice) = (Executor::new::<B>(), Dice::new(seed));
        let (mut locks, mut begun) = (Locks::new(closer + 1), vec![0; closer + 1]);
        let mut ending = Ending { payments: vec![Vec::new(); closer], ..Ending::default() };
        println!("rehearsal with seed {seed}");
        for _ in 0..MOST_STEPS {
            let inside = (0..closer).filter(|&bot| locks.awaited(bot).is_some()).collect();
            let ready = self.ready(&locks, &begun);
            if ready.is_empty() {
                return Ending { never_left: inside, ..ending };
            }
            let task = ready[dice.below(ready.len())];
            let order = match locks.grant(task) {
                Some(call) => Order::Resume(self.answer(call, &mut ending)),
                None if task == closer => {
                    ending.waiting_at_close = inside;
                    Order::Close
                }
                None => Order::Trade(self.badge(task, begun[task])),
            };
            begun[task] += u8::from(!matches!(order, Order::Resume(_)));
            let name = match task == closer {
                true => "close".to_owned(),
                false => self.badge(task, begun[task] - 1).stay.to_string(),
            };
            let step = executor.step(task as u8, order);
            assert!(step.is_orderly(), "await only the SDK's calls, and one at a time");
            for call in step.calls {
                println!("  {name}: {}", describe(call));
                locks.apply(task, call, |sleepers| dice.below(sleepers.len()));
            }
            if step.returned {
                println!("  {name}: returns");
                ending.closed |= task == closer;
            }
        }
        panic!("the broker is still busy after {MOST_STEPS} steps: `wait` instead of spinning");
    }

    fn last(&mut self) -> &mut Part {
        self.bots.last_mut().expect("add a bot first")
    }

    fn badge(&self, bot: usize, visit: u8) -> Badge {
        let Part { family, distrusts, .. } = self.bots[bot];
        Badge { stay: Stay { bot: bot as u8, visit }, family, distrusts }
    }

    /// The tasks that can go on or begin, given how many calls each has `begun`.
    fn ready(&self, locks: &Locks, begun: &[u8]) -> Vec<usize> {
        let closer = self.bots.len();
        let arrives =
            |bot: usize| locks.awaited(bot).is_none() && begun[bot] < self.bots[bot].visits;
        let mut ready: Vec<_> = (0..closer).filter(|&b| locks.can_run(b) || arrives(b)).collect();
        if locks.can_run(closer) || begun[closer] == 0 && (self.closes_early || ready.is_empty()) {
            ready.push(closer);
        }
        ready
    }

    fn answer(&self, call: Call, ending: &mut Ending) -> Offer {
        match call.op {
            Op::Ask(asked, about) => {
                ending.asks.push((asked.bot.into(), about.bot.into()));
                return self.bots[usize::from(asked.bot)].offer;
            }
            Op::Pay(paid, amount) => ending.payments[usize::from(paid.bot)].push(amount),
            _ => {}
        }
        Offer::Cooperate
    }
}

fn checked(family: u8) -> u8 {
    assert!(family < 64, "a rehearsal's families run from 0 to 63");
    family
}

fn describe(call: Call) -> String {
    let what = match call.op {
        Op::Lock(_) => "asks for the lock".to_owned(),
        Op::Wait(_) => "waits".to_owned(),
        Op::Unlock(_) => "unlocks".to_owned(),
        Op::NotifyOne(_) => "notifies one".to_owned(),
        Op::NotifyAll(_) => "notifies all".to_owned(),
        Op::Ask(asked, about) => format!("asks {asked} about {about}"),
        Op::Pay(paid, amount) => format!("pays {paid} {amount:+}"),
    };
    call.source.iter().fold(what, |what, (_, line)| format!("{what} (line {line})"))
}
