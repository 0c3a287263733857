//! Polls a broker's tasks when told to, and reports what they did. Not for students. It decides
//! nothing: who runs, and who holds what, is the caller's state.

#![allow(missing_docs)]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::panic::Location;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use crate::{Broker, Message, Offer, Trader};

crate::message! {
    /// One visit of one bot, both counted from 0.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Stay {
        pub bot: u8,
        pub visit: u8,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Badge {
        pub stay: Stay,
        pub family: u8,
        /// One bit for each family.
        pub distrusts: u64,
    }

    /// A number is a monitor's id.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub enum Op {
        Lock(u32),
        Wait(u32),
        Unlock(u32),
        NotifyOne(u32),
        NotifyAll(u32),
        /// Who is asked, and about whom.
        Ask(Stay, Stay),
        Pay(Stay, i8),
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub struct Call {
        pub op: Op,
        /// The file, by its order in `Step::new_files`, and the line.
        pub source: Option<(u32, u32)>,
    }

    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Order {
        Trade(Badge),
        Close,
        /// Ends the task's await. Only an ask reads the offer.
        Resume(Offer),
    }

    /// What a task did between two awaits.
    #[derive(Debug, Clone, Default, PartialEq)]
    pub struct Step {
        pub calls: Vec<Call>,
        pub new_files: Vec<String>,
        pub returned: bool,
    }
}

impl fmt::Display for Stay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'A' + self.bot % 26), "'".repeat(self.visit.into()))
    }
}

impl Badge {
    pub fn refuses(self, other: Badge) -> bool {
        self.distrusts >> other.family & 1 == 1
    }
}

impl Op {
    pub fn is_awaited(self) -> bool {
        matches!(self, Self::Lock(_) | Self::Wait(_) | Self::Ask(..) | Self::Pay(..))
    }
}

impl Step {
    /// Whether it ends in a return or in exactly one await, as it does unless the task has awaited
    /// something that is not ours, or polled by hand.
    pub fn is_orderly(&self) -> bool {
        let first_await = self.calls.iter().position(|call| call.op.is_awaited());
        first_await.map_or(self.returned, |at| !self.returned && at + 1 == self.calls.len())
    }
}

pub(crate) type Place = &'static Location<'static>;

/// What the running task and its executor pass to each other.
#[derive(Default)]
struct Port {
    step: Step,
    files: Vec<&'static str>,
    resumed: Option<Offer>,
}

thread_local! {
    static PORT: RefCell<Port> = RefCell::default();
    static SERVED: RefCell<Option<Executor>> = const { RefCell::new(None) };
}

pub(crate) fn record(op: Op, place: Option<Place>) {
    PORT.with_borrow_mut(|port| {
        let source = place.map(|place| {
            let known = port.files.iter().position(|&file| std::ptr::eq(file, place.file()));
            let file = known.unwrap_or_else(|| {
                port.files.push(place.file());
                port.step.new_files.push(place.file().to_owned());
                port.files.len() - 1
            });
            (file as u32, place.line())
        });
        port.step.calls.push(Call { op, source });
    });
}

/// Records `op` when first polled, and is ready once the task has been resumed.
pub(crate) fn suspend(op: Op, place: Place) -> impl Future<Output = Offer> {
    let mut recorded = false;
    std::future::poll_fn(move |_| {
        if !std::mem::replace(&mut recorded, true) {
            record(op, Some(place));
            return Poll::Pending;
        }
        PORT.with_borrow_mut(|port| port.resumed.take()).map_or(Poll::Pending, Poll::Ready)
    })
}

type Task = Pin<Box<dyn Future<Output = ()>>>;

/// One node and its tasks. A thread has one at a time.
pub struct Executor {
    /// Starts `trade`, or with no bot, `close`.
    start: Box<dyn Fn(Option<Trader>) -> Task>,
    tasks: BTreeMap<u8, Task>,
}

impl Executor {
    pub fn new<B: Broker + Default + 'static>() -> Self {
        PORT.take();
        let node = Rc::new(B::default());
        let start = move |bot: Option<Trader>| -> Task {
            let node = node.clone();
            Box::pin(async move {
                match bot {
                    Some(bot) => node.trade(bot).await,
                    None => node.close().await,
                }
            })
        };
        Self { start: Box::new(start), tasks: BTreeMap::new() }
    }

    /// Runs `task` up to its next await.
    pub fn step(&mut self, task: u8, order: Order) -> Step {
        match order {
            Order::Trade(badge) => drop(self.tasks.insert(task, (self.start)(Some(Trader(badge))))),
            Order::Close => drop(self.tasks.insert(task, (self.start)(None))),
            Order::Resume(offer) => PORT.with_borrow_mut(|port| port.resumed = Some(offer)),
        }
        let mut context = Context::from_waker(Waker::noop());
        let poll = |task: &mut Task| task.as_mut().poll(&mut context);
        let returned = self.tasks.get_mut(&task).map(poll).is_some_and(|poll| poll.is_ready());
        PORT.with_borrow_mut(|port| {
            port.resumed = None;
            Step { returned, ..std::mem::take(&mut port.step) }
        })
    }
}

/// The request is a task's number and an `Order`; the reply is a `Step`.
pub fn serve<B: Broker + Default + 'static>(request: &[u8]) -> Vec<u8> {
    serve_with(request, Executor::new::<B>)
}

fn serve_with(request: &[u8], make: fn() -> Executor) -> Vec<u8> {
    let Some((task, order)) = Message::from_bytes(request) else { return Vec::new() };
    SERVED.with_borrow_mut(|served| served.get_or_insert_with(make).step(task, order).to_bytes())
}
