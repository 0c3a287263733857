//! The strategy that Greedy and Quick share.
//!
//! Early generations explore. A bot carries what it knows back to the entries before it takes a
//! risk, so a death loses nothing and the next bot starts where it stopped. It plans a whole
//! route at a time, and searches again only when the route ends or it learns something.

use botmark_sdk::prelude::*;

use super::knowledge::Knowledge;
use super::search::{Arrival, Search};

/// A node counts as deadly once this many bots have set out for it and none has reported back.
const MAX_ATTEMPTS: u8 = 3;

/// The last few generations are scored, so they take no risks.
const SCORED_GENERATIONS: u32 = 5;

/// How good it would be to leave by a given route; higher is better.
pub type Merit = fn(&Arrival) -> i64;

/// One generation's bot.
#[derive(Default)]
pub struct Explorer {
    knowledge: Knowledge,
    /// The level on the previous turn, which is 0 before the entry.
    level_before: u8,
    /// The rest of the current route, last node first.
    plan: Vec<NodeId>,
    /// The nodes that this bot has stood on, in the order that it first came to them.
    trail: Vec<NodeId>,
    /// Whether it has learnt something on this turn.
    has_news: bool,
    /// The nodes that it still has to bring its news to.
    uninformed: Vec<NodeId>,
}

impl Explorer {
    /// Learns from this node, leaves the map on it, and takes the next step.
    pub fn turn(&mut self, here: &Visit, merit: Merit) -> Move {
        self.learn(here);
        if self.plan.is_empty() {
            self.plan = self.make_plan(here, merit);
        }
        self.knowledge.publish(here);
        match self.plan.pop() {
            Some(node) => Move::To(node),
            None if here.is_exit() => Move::Leave,
            // Every known way on is fatal, so one is as good as another.
            None => Move::To(here.neighbours()[0]),
        }
    }

    /// Updates the map, and drops a plan that was made without the news.
    fn learn(&mut self, here: &Visit) {
        // The first message is what the entries already know, so it needs no passing on.
        let was_told = self.knowledge.read(here) && here.moves_made() > 0;
        let has_seen = self.knowledge.observe(here, self.level_before);
        self.level_before = here.resources();
        self.has_news = was_told || has_seen;
        if self.has_news {
            self.plan.clear();
        }
        if !self.trail.contains(&here.node()) {
            self.trail.push(here.node());
        }
        self.uninformed.retain(|&node| node != here.node());
    }

    /// The route to the most pressing errand, or else to the best exit.
    fn make_plan(&mut self, here: &Visit, merit: Merit) -> Vec<NodeId> {
        let search = Search::new(self.knowledge.map(), here);
        if self.has_news {
            self.uninformed = self.noticeboards(&search, here);
        }
        let scored = SCORED_GENERATIONS.max(self.entries().len() as u32);
        let is_learning = here.generation() + scored < here.generations();
        let errand = if is_learning { self.errand(&search) } else { None };
        let target = errand.or_else(|| self.best_exit(&search, merit));
        let Some(target) = target.or_else(|| least_tried(&search)) else { return Vec::new() };
        if target.is_unexplored() {
            self.knowledge.log_attempt(target.node, target.level_before);
        }
        search.route_to(target)
    }

    /// Where later bots will look for news: the entries or, if there is no way back to this bot's
    /// own, the earliest node of its trail that it can still reach.
    fn noticeboards(&self, search: &Search, here: &Visit) -> Vec<NodeId> {
        let mut nodes = self.entries();
        nodes.extend(self.trail.iter().find(|&&node| search.reaches(node)));
        nodes.retain(|&node| node != here.node());
        nodes
    }

    /// What to do while learning: report home, then sharpen a bound, then try a new node.
    fn errand<'a>(&self, search: &'a Search) -> Option<&'a Arrival> {
        let is_report = |end: &&Arrival| end.level > 0 && self.uninformed.contains(&end.node);
        let report = search.arrivals().find(is_report);
        report
            .or_else(|| search.arrivals().find(|end| end.is_informative()))
            .or_else(|| least_tried(search).filter(|end| end.attempts() < MAX_ATTEMPTS))
    }

    /// The shortest of the routes out that have the most merit.
    fn best_exit<'a>(&self, search: &'a Search, merit: Merit) -> Option<&'a Arrival> {
        let is_way_out = |end: &&Arrival| end.level > 0 && self.knowledge.map().is_exit(end.node);
        search.arrivals().filter(is_way_out).min_by_key(|end| -merit(end))
    }

    /// The entries that bots have stood on so far.
    fn entries(&self) -> Vec<NodeId> {
        let map = self.knowledge.map();
        map.nodes().filter(|&node| map.is_entry(node)).collect()
    }
}

/// The unexplored node with the fewest attempts, reached with as much in hand as possible.
fn least_tried(search: &Search) -> Option<&Arrival> {
    let unexplored = search.arrivals().filter(|end| end.is_unexplored());
    unexplored.min_by_key(|end| (end.attempts(), MAX_RESOURCES - end.level_before))
}
