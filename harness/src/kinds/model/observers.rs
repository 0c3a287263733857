//! Observers that watch every run of a model at one size.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use botmark_fsp::{Budget, Error, Extent, Lts, System, Trace};

use super::event::{Action, Event, Size};

/// A set of bots, one bit each.
type Bots = u8;

pub struct Runs<'a> {
    lts: &'a Lts,
    budget: &'a Budget,
    size: Size,
    /// Of the labels that occur.
    events: HashMap<&'a str, Event>,
}

/// What a node's offers and answers so far allow. Offers need not pair in order of arrival, so
/// an observer cannot always tell who was paired with whom, and keeps every possibility.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Counter {
    /// Have offered, and not been answered.
    waiting: Bots,
    /// For each pairing that explains the run: the waiting bots whose partner has been answered.
    owed: BTreeSet<Bots>,
}

impl Counter {
    fn new() -> Self {
        Self { waiting: 0, owed: BTreeSet::from([0]) }
    }

    /// After `event` at this node. `None` if that is an answer which no pairing explains.
    fn after(mut self, event: Event) -> Option<Self> {
        match event.action {
            Action::Offer => self.waiting |= 1 << event.bot,
            Action::Respond => {
                self.owed = self.explanations(event.bot).into_iter().map(|(_, it)| it).collect();
                self.waiting &= !(1 << event.bot);
            }
            _ => {}
        }
        (!self.owed.is_empty()).then_some(self)
    }

    /// Each way to explain an answer to `bot`: its partner if that is new, and who is then owed.
    fn explanations(&self, bot: i32) -> Vec<(Option<i32>, Bots)> {
        let me = 1 << bot;
        let mut ways = Vec::new();
        for &owed in self.owed.iter().filter(|_| self.waiting & me != 0) {
            if owed & me != 0 {
                ways.push((None, owed & !me));
                continue;
            }
            let free = self.waiting & !owed & !me;
            let partners = (0..Size::LARGEST.bots).filter(|other| free & 1 << other != 0);
            ways.extend(partners.map(|other| (Some(other), owed | 1 << other)));
        }
        ways
    }
}

/// What the observer of one node saw.
pub struct Deals {
    /// A run that ends in an answer which no pairing explains.
    pub unpaired: Option<Trace>,
    /// The bots, lower first, that were each other's only possible partner in some run.
    pub partners: BTreeSet<(i32, i32)>,
}

impl<'a> Runs<'a> {
    pub fn new(lts: &'a Lts, size: Size, budget: &'a Budget) -> Self {
        let event = |label| Some((label, Event::of(label)?));
        Self { lts, budget, size, events: lts.occurring().into_iter().filter_map(event).collect() }
    }

    pub fn occurring(&self) -> BTreeSet<Event> {
        self.events.values().copied().collect()
    }

    /// A shortest run that ends in `event`, which need not belong to this size.
    pub fn ending_in(&self, event: Event) -> Result<Option<Trace>, Error> {
        let step = |_: &(), label: &str| (self.events.get(label) != Some(&event)).then_some(());
        self.lts.observe((), step, Extent::FirstFault, self.budget)
    }

    /// A shortest run at whose last event `step` gives `None`. It sees only events of this size.
    fn watch<S: Clone + Eq + Hash>(
        &self,
        extent: Extent,
        start: S,
        mut step: impl FnMut(S, Event) -> Option<S>,
    ) -> Result<Option<Trace>, Error> {
        let step = |state: &S, label: &str| match self.events.get(label) {
            Some(&event) if self.size.holds(&event) => step(state.clone(), event),
            _ => Some(state.clone()),
        };
        self.lts.observe(start, step, extent, self.budget)
    }

    /// Whether one component takes part in all that `bot` does, and by itself keeps to the cycle.
    /// Then the whole system does too, and is a great deal larger.
    pub fn is_held_to_cycle(&self, bot: i32, system: &System) -> Result<bool, Error> {
        let labels = self.events.values().filter(|event| event.bot == bot).count();
        let knows_all = |component: &&Lts| {
            let known = component.alphabet().iter();
            let known = known.filter_map(|label| self.events.get(label.as_str()));
            known.filter(|event| event.bot == bot).count() == labels
        };
        let Some(component) = system.components().find(knows_all) else { return Ok(false) };
        Ok(Runs::new(component, self.size, self.budget).stray(bot)?.is_none())
    }

    /// A run in which `bot` leaves its cycle. It may begin at any node.
    pub fn stray(&self, bot: i32) -> Result<Option<Trace>, Error> {
        self.watch(Extent::FirstFault, (Action::Enter, None), |(due, at), event| {
            if event.bot != bot {
                return Some((due, at));
            }
            let in_place = due == Action::Select || at.is_none_or(|node| node == event.node);
            (event.action == due && in_place).then_some((due.next(), Some(event.node)))
        })
    }

    pub fn deals(&self, node: i32) -> Result<Deals, Error> {
        let mut partners = BTreeSet::new();
        let unpaired = self.watch(Extent::Whole, Counter::new(), |counter, event| {
            if event.node != node {
                return Some(counter);
            }
            if event.action == Action::Respond
                && let ways = counter.explanations(event.bot)
                && let Some(&(Some(other), _)) = ways.first()
                && ways.iter().all(|(partner, _)| *partner == Some(other))
            {
                partners.insert((other.min(event.bot), other.max(event.bot)));
            }
            counter.after(event)
        })?;
        Ok(Deals { unpaired, partners })
    }

    /// A run after which, however the offers were paired, some bot's partner has been answered and
    /// it never can be. Every answer must have a pairing that explains it.
    pub fn half_answered(&self) -> Result<Option<Trace>, Error> {
        let event = |label: &str| self.events.get(label).filter(|event| self.size.holds(event));
        let answered = |label: &str| {
            event(label).filter(|event| event.action == Action::Respond).map_or(0, |it| 1 << it.bot)
        };
        let answerable = self.lts.marks_ahead(answered, self.budget)?;
        let accepts = |counter: &Counter, state: usize| {
            counter.owed.iter().any(|owed| owed & !answerable[state] == 0)
        };
        for node in 0..self.size.nodes {
            let step = |counter: &Counter, label: &str| match event(label) {
                Some(&event) if event.node == node => counter.clone().after(event),
                _ => Some(counter.clone()),
            };
            let (start, extent) = (Counter::new(), Extent::FirstFault);
            if let Some(run) = self.lts.observe_states(start, step, accepts, extent, self.budget)? {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// Whether two nodes can each have an unanswered offer.
    pub fn overlap(&self) -> Result<bool, Error> {
        // The run ends as soon as they do, so until then all who wait are at one node.
        let step = |(waiting, at): (Bots, i32), event: Event| match event.action {
            Action::Offer if waiting != 0 && at != event.node => None,
            Action::Offer => Some((waiting | 1 << event.bot, event.node)),
            Action::Respond if at == event.node => Some((waiting & !(1 << event.bot), at)),
            _ => Some((waiting, at)),
        };
        Ok(self.watch(Extent::FirstFault, (0, 0), step)?.is_some())
    }

    /// A run after which these are the latest events of their bots.
    pub fn to(&self, wanted: &[Event]) -> Result<Option<Trace>, Error> {
        self.watch(Extent::FirstFault, 0 as Bots, |mut there, event| {
            there &= !(1 << event.bot);
            there |= Bots::from(wanted.contains(&event)) << event.bot;
            (there.count_ones() as usize != wanted.len()).then_some(there)
        })
    }
}
