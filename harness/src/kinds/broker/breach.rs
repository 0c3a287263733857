//! The ways to break a property, and what the student is told of each.

use botmark_sdk::executor::Stay;

use super::property::Property;
use super::schedule::SPIN;
use crate::results::Fault;

#[derive(Debug, Clone, PartialEq)]
pub enum Breach {
    SelfDeal(Stay),
    Absent(Stay),
    AskedTwice(Stay),
    /// A bot, its partner, and the bot that it was put with as well.
    WrongPartner(Stay, Stay, Stay),
    SecondDeal(Stay),
    PaidWithoutDeal(Stay),
    PaidTwice(Stay),
    WrongPayoff {
        bot: Stay,
        paid: i8,
        due: i8,
    },
    NeverPaid {
        bot: Stay,
        due: i8,
    },
    LeftUnpaired(Stay),
    LeftUnpaid(Stay),
    PairWaiting(Stay, Stay),
    NotWoken(Stay),
    /// Who needs a lock, and who holds it.
    Deadlock(String, String),
    Spinning,
    NotReleased(Stay),
    CloseUnfinished,
    LateDeal(Stay, Stay),
    /// Who distrusts whom.
    Distrusted(Stay, Stay),
    Crash(Fault),
}

impl Breach {
    pub fn property(&self) -> Property {
        match self {
            Self::SelfDeal(_) | Self::Absent(_) | Self::AskedTwice(_) | Self::WrongPartner(..) => {
                Property::Pairing
            }
            Self::PaidWithoutDeal(_)
            | Self::PaidTwice(_)
            | Self::WrongPayoff { .. }
            | Self::NeverPaid { .. } => Property::Payoffs,
            Self::SecondDeal(_) | Self::LeftUnpaired(_) | Self::LeftUnpaid(_) => Property::Visits,
            Self::PairWaiting(..) | Self::NotWoken(_) | Self::Deadlock(..) => Property::Progress,
            Self::Spinning => Property::NoSpinning,
            Self::NotReleased(_) | Self::CloseUnfinished => Property::Release,
            Self::LateDeal(..) => Property::NoLateDeals,
            Self::Distrusted(..) => Property::Distrust,
            Self::Crash(fault) => match fault.name.as_str() {
                Fault::OUT_OF_FUEL | Fault::TOO_MUCH_OUTPUT => Property::NoSpinning,
                _ => Property::NoPanics,
            },
        }
    }

    pub fn fault(&self) -> Fault {
        let (name, message, hint) = match self {
            Self::SelfDeal(bot) => (
                "self-deal",
                format!("{bot} is paired with itself"),
                "look for a partner before the bot joins those waiting, and remove it when it leaves",
            ),
            Self::Absent(bot) => (
                "absent-bot",
                format!("{bot} is put in a deal after its `trade` has returned"),
                "keep a chosen bot inside `trade` until it is paid, and forget a bot that leaves",
            ),
            Self::AskedTwice(bot) => (
                "asked-twice",
                format!("{bot} is asked for its offer a second time"),
                "ask once and keep the answer; if both bots run the deal, let each ask only one side",
            ),
            Self::WrongPartner(bot, partner, other) => (
                "wrong-partner",
                format!("{bot} is dealing with {partner}, but is also put with {other}"),
                "find a partner and claim it under one hold of the lock",
            ),
            Self::SecondDeal(bot) => (
                "second-deal",
                format!("{bot} is put in a second deal on one visit"),
                "take a bot out of those waiting as soon as it is chosen, without unlocking between",
            ),
            Self::PaidWithoutDeal(bot) => (
                "paid-without-deal",
                format!("{bot} is paid before both sides of a deal of its own have made offers"),
                "check that a result is meant for this bot, on this visit",
            ),
            Self::PaidTwice(bot) => (
                "paid-twice",
                format!("{bot} is paid a second time"),
                "let one bot pay both sides, or each pay only itself",
            ),
            Self::WrongPayoff { bot, paid, due } => (
                "wrong-payoff",
                format!("{bot} is paid {paid:+}, but is due {due:+}"),
                "a bot is due `its_offer.payoff(partners_offer)`; see that no other deal can overwrite it",
            ),
            Self::NeverPaid { bot, due } => (
                "never-paid",
                format!("{bot} is due {due:+}, but is never paid"),
                "`pay` both sides of every deal, even when the amount is 0, and `.await` each call",
            ),
            Self::LeftUnpaired(bot) => (
                "returned-early",
                format!("{bot} returns with no deal while the node is open"),
                "wait in a `while` loop, until this bot's own deal is done or the node has closed",
            ),
            Self::LeftUnpaid(bot) => (
                "returned-unpaid",
                format!("{bot} returns before it has been paid"),
                "once a deal has started, keep its bots until each is paid (even 0), close or no close",
            ),
            Self::PairWaiting(one, other) => (
                "pair-left-waiting",
                format!("nothing can run, yet {one} and {other} could deal"),
                "consider every waiting bot, and `notify_all` after each change that a waiter tests",
            ),
            Self::NotWoken(bot) => (
                "lost-wake-up",
                format!("nothing can run, and {bot} is still inside after its deal began"),
                "notify when a deal is done; `notify_one` may wake the wrong bot",
            ),
            Self::Deadlock(task, holder) if task == holder => (
                "deadlock",
                format!("{task} needs a lock that it already holds"),
                "a monitor is not re-entrant: drop the guard first, or pass it to the helper",
            ),
            Self::Deadlock(task, holder) => (
                "deadlock",
                format!("{task} needs a lock that {holder} will never release"),
                "take monitors in one fixed order; `wait` releases only its own monitor",
            ),
            Self::Spinning => (
                "busy-waiting",
                format!("takes a lock {SPIN} times while nothing else happens"),
                "`wait` instead of looking again and again, and notify only after a change",
            ),
            Self::NotReleased(bot) => (
                "left-at-close",
                format!("`close` has returned, but {bot} never does"),
                "record the close and `notify_all`; test for it on arrival and in every wait loop",
            ),
            Self::CloseUnfinished => (
                "close-never-returns",
                "`close` does not return".to_owned(),
                "`close` need only record that the node is closed, and wake those waiting",
            ),
            Self::LateDeal(one, other) => (
                "deal-after-close",
                format!("{one} and {other} start a deal after `close` has returned"),
                "test for the close and make the first `offer` under one hold of the lock",
            ),
            Self::Distrusted(one, other) => (
                "paired-across-distrust",
                format!("{one} distrusts the family of {other}, yet they deal"),
                "for the advanced marks, pair two bots only if neither `distrusts` the other",
            ),
            Self::Crash(fault) if fault.name == Fault::OUT_OF_FUEL => {
                let hint =
                    "look for a loop with no `wait` in it: no other bot can change what it tests";
                return Fault { hint: hint.to_owned(), ..fault.clone() };
            }
            Self::Crash(fault) => return fault.clone(),
        };
        Fault::new(name, message, hint)
    }
}
