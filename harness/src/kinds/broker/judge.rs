//! Reads a log, and says which properties it breaks.

use botmark_sdk::executor::{Op, Stay};

use super::breach::Breach;
use super::log::{Act, Event, Log};
use super::scenario::Scenario;

#[derive(Debug, Default)]
pub struct Ruling {
    /// The first breach of each property, with the position of the event that shows it.
    pub breaches: Vec<(usize, Breach)>,
    /// Deals in which both sides were asked and paid.
    pub deals: u32,
    /// Whether a wake-up was spurious. That could hide a lost notify, so liveness is then not judged.
    pub spurious: bool,
    /// Whether `close` returned.
    pub closed: bool,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    inside: bool,
    partner: Option<Stay>,
    asked: bool,
    paid: bool,
}

struct Judge<'a> {
    scenario: &'a Scenario,
    /// Each bot's visits so far.
    visits: Vec<Vec<Visit>>,
    closing: bool,
    /// In the present stall, a task that needs a lock and the task that holds it.
    blocked: Option<(usize, usize)>,
    /// The events that are still to come.
    later: &'a [Event],
    now: usize,
    ruling: Ruling,
}

pub fn judge(scenario: &Scenario, log: &Log) -> Ruling {
    let visits = vec![Vec::new(); scenario.bots.len()];
    let ruling = Ruling::default();
    let mut judge =
        Judge { scenario, visits, closing: false, blocked: None, later: &[], now: 0, ruling };
    for (now, event) in log.events.iter().enumerate() {
        (judge.now, judge.later) = (now, &log.events[now + 1..]);
        judge.see(event);
    }
    judge.ruling
}

impl Judge<'_> {
    fn see(&mut self, event: &Event) {
        let task = event.task;
        match &event.act {
            Act::Arrives(_) => self.visits[task].push(Visit { inside: true, ..Visit::default() }),
            Act::Closes => self.closing = true,
            Act::Returns if task == self.scenario.closer() => self.ruling.closed = true,
            Act::Returns => self.leave(self.latest(task)),
            Act::Does(Op::Ask(asked, about), _) => self.ask(*asked, *about),
            Act::Does(Op::Pay(bot, amount), _) => self.pay(*bot, *amount),
            Act::Wakes { spurious } => self.ruling.spurious |= spurious,
            Act::Spins if !self.ruling.spurious => self.breach(Breach::Spinning),
            Act::Crashes(fault) => {
                self.breach(Breach::Crash(*fault.clone()));
                // Or else crashing would be a way to pass what comes after the close.
                if !self.ruling.spurious && (self.ruling.closed || task == self.scenario.closer()) {
                    self.expect_release();
                }
            }
            Act::Stuck { behind: Some(holder) } => {
                self.blocked = self.blocked.filter(|_| *holder != task).or(Some((task, *holder)));
            }
            Act::Stall if !self.ruling.spurious => self.stall(),
            _ => {}
        }
    }

    fn latest(&self, bot: usize) -> Stay {
        Stay { bot: bot as u8, visit: self.visits[bot].len().saturating_sub(1) as u8 }
    }

    fn visit(&mut self, stay: Stay) -> &mut Visit {
        &mut self.visits[usize::from(stay.bot)][usize::from(stay.visit)]
    }

    fn inside(&self) -> Vec<(Stay, Visit)> {
        let present = |(bot, visits): (usize, &Vec<Visit>)| {
            visits.last().filter(|visit| visit.inside).map(|&visit| (self.latest(bot), visit))
        };
        self.visits.iter().enumerate().filter_map(present).collect()
    }

    fn ask(&mut self, asked: Stay, about: Stay) {
        if asked.bot == about.bot {
            return self.breach(Breach::SelfDeal(asked));
        }
        let is_new = self.visit(asked).partner != Some(about);
        for (bot, other) in [(asked, about), (about, asked)] {
            let visit = *self.visit(bot);
            match visit.partner.filter(|_| is_new) {
                _ if !visit.inside => return self.breach(Breach::Absent(bot)),
                Some(_) if visit.paid => return self.breach(Breach::SecondDeal(bot)),
                Some(partner) => return self.breach(Breach::WrongPartner(bot, partner, other)),
                None => {}
            }
        }
        if is_new {
            self.start_deal(asked, about);
        }
        if std::mem::replace(&mut self.visit(asked).asked, true) {
            self.breach(Breach::AskedTwice(asked));
        }
    }

    fn start_deal(&mut self, one: Stay, other: Stay) {
        if self.ruling.closed {
            self.breach(Breach::LateDeal(one, other));
        }
        for (bot, partner) in [(one, other), (other, one)] {
            self.visit(bot).partner = Some(partner);
            if self.scenario.distrusts(bot, partner) {
                self.breach(Breach::Distrusted(bot, partner));
            }
        }
    }

    fn pay(&mut self, bot: Stay, paid: i8) {
        let visit = *self.visit(bot);
        let partner = visit.partner.filter(|&partner| visit.asked && self.visit(partner).asked);
        let Some(partner) = partner else { return self.breach(Breach::PaidWithoutDeal(bot)) };
        if visit.paid {
            return self.breach(Breach::PaidTwice(bot));
        }
        self.visit(bot).paid = true;
        self.ruling.deals += u32::from(self.visit(partner).paid);
        let due = self.scenario.offer(bot).payoff(self.scenario.offer(partner));
        if paid != due {
            self.breach(Breach::WrongPayoff { bot, paid, due });
        }
    }

    fn leave(&mut self, bot: Stay) {
        self.visit(bot).inside = false;
        let visit = *self.visit(bot);
        match visit {
            Visit { partner: None, .. } if !self.closing => self.breach(Breach::LeftUnpaired(bot)),
            Visit { partner: Some(partner), paid: false, asked, .. } => {
                let due = self.scenario.offer(bot).payoff(self.scenario.offer(partner));
                let is_due = asked && self.visit(partner).asked;
                self.breach(match is_due && self.is_passed_over(bot) {
                    true => Breach::NeverPaid { bot, due },
                    false => Breach::LeftUnpaid(bot),
                });
            }
            _ => {}
        }
    }

    /// Whether nobody pays `bot` later, and no crash is to blame for that.
    fn is_passed_over(&self, bot: Stay) -> bool {
        let excuses = |event: &Event| match event.act {
            Act::Does(Op::Pay(paid, _), _) => paid == bot,
            Act::Crashes(_) => true,
            _ => false,
        };
        !self.later.iter().any(excuses)
    }

    fn stall(&mut self) {
        let name = |task| self.scenario.task_name(task);
        let deadlock = self.blocked.take().map(|(task, holder)| (name(task), name(holder)));
        let deadlock = deadlock.map(|(task, holder)| Breach::Deadlock(task, holder));
        if self.closing {
            deadlock.into_iter().for_each(|deadlock| self.breach(deadlock));
            return self.expect_release();
        }
        let inside = self.inside();
        let dealing = inside.iter().find(|(_, visit)| visit.partner.is_some());
        let mut pairs = inside.iter().flat_map(|a| inside.iter().map(move |b| (a.0, b.0)));
        let overdue = dealing.map(|&(bot, _)| Breach::NotWoken(bot)).or_else(|| {
            let (one, other) = pairs.find(|&(one, other)| self.scenario.compatible(one, other))?;
            Some(Breach::PairWaiting(one, other))
        });
        if let Some(overdue) = overdue {
            self.breach(deadlock.unwrap_or(overdue));
        }
    }

    fn expect_release(&mut self) {
        if !self.ruling.closed {
            self.breach(Breach::CloseUnfinished);
        } else if let Some(&(bot, _)) = self.inside().first() {
            self.breach(Breach::NotReleased(bot));
        }
    }

    fn breach(&mut self, breach: Breach) {
        if self.ruling.breaches.iter().all(|(_, known)| known.property() != breach.property()) {
            self.ruling.breaches.push((self.now, breach));
        }
    }
}
