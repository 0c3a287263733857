//! The node's side of a deal.

use std::fmt;
use std::panic::Location;

use crate::executor::{self, Badge, Op};
use crate::{BotId, FamilyId, Offer};

/// A node at which bots meet and deal, for the Broker exercise.
///
/// Each bot that arrives calls [`trade`](Self::trade) on the same node, as if on a thread of its
/// own. Keep all that they share in a [`Monitor`](crate::Monitor).
///
/// You need know only two things about `async`. Put `.await` after `lock`, `wait`, `offer`, `pay`
/// and your own `async fn`s, or the call does nothing. And at any `.await`, another bot may run.
///
/// ```
/// use botmark_sdk::prelude::*;
/// use botmark_sdk::testing::Rehearsal;
///
/// /// A poor broker, which pairs nobody: it keeps every bot until it closes.
/// #[derive(Default)]
/// pub struct Node {
///     closed: Monitor<bool>,
/// }
///
/// impl Broker for Node {
///     async fn trade(&self, _bot: Trader) {
///         let mut closed = self.closed.lock().await;
///         while !*closed {
///             closed = self.closed.wait(closed).await;
///         }
///     }
///
///     async fn close(&self) {
///         *self.closed.lock().await = true;
///         self.closed.notify_all();
///     }
/// }
///
/// let ending = Rehearsal::new().bot(0, Offer::Cooperate).bot(1, Offer::Defect).run::<Node>(1);
/// assert_eq!(ending.waiting_at_close, [0, 1]);
/// assert!(ending.never_left.is_empty());
/// ```
#[allow(async_fn_in_trait, reason = "the futures never leave their thread, so need not be `Send`")]
pub trait Broker: Sync {
    /// One bot's visit. Returns when `bot` has been paid for one deal, or, if no deal of its has
    /// started, when the node closes.
    ///
    /// A deal is four calls: [`offer`](Trader::offer) on each of the two bots, then
    /// [`pay`](Trader::pay) on each. Either bot's `trade` may make any of them.
    async fn trade(&self, bot: Trader);

    /// Starts the countdown; it is called once. After it returns no deal may start, and every
    /// `trade`, present or future, must return. A deal starts with its first
    /// [`offer`](Trader::offer), and once started it must be finished.
    async fn close(&self);
}

/// One bot on one visit to a [`Broker`].
///
/// It is a handle: copy it, and keep it in your monitor for a partner to find. It is good until its
/// `trade` returns. A bot that comes back has the same [`id`](Self::id) but a new handle, which
/// is not `==` to the old one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trader(pub(crate) Badge);

impl Trader {
    /// Which bot this is.
    pub fn id(self) -> BotId {
        u32::from(self.0.stay.bot).into()
    }

    /// Its family. Two bots of one family may deal like any others.
    pub fn family(self) -> FamilyId {
        u32::from(self.0.family).into()
    }

    /// The families that it refuses to deal with on this visit.
    pub fn distrust_list(self) -> Vec<FamilyId> {
        (0..u64::BITS)
            .filter(|family| self.0.distrusts >> family & 1 == 1)
            .map(From::from)
            .collect()
    }

    /// Whether `other`'s family is on this bot's [list](Self::distrust_list). It says nothing of
    /// what `other` thinks.
    pub fn distrusts(self, other: Trader) -> bool {
        self.0.refuses(other.0)
    }

    /// Asks this bot what it offers to `partner`. Ask each side of a deal exactly once.
    ///
    /// Other bots may run while it thinks. Any lock that you hold stays held.
    #[track_caller]
    pub fn offer(self, partner: Trader) -> impl Future<Output = Offer> {
        executor::suspend(Op::Ask(self.0.stay, partner.0.stay), Location::caller())
    }

    /// Pays this bot, once both sides have made their offers. [`Offer::payoff`] gives the amount;
    /// pay it exactly once, even if it is 0.
    ///
    /// Other bots may run meanwhile. Any lock that you hold stays held.
    #[track_caller]
    pub fn pay(self, amount: i8) -> impl Future<Output = ()> {
        let paying = executor::suspend(Op::Pay(self.0.stay, amount), Location::caller());
        async {
            paying.await;
        }
    }
}

/// As the lanes of a trace name it: `A`, then `A'` on its second visit.
impl fmt::Debug for Trader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.stay)
    }
}
