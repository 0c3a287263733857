//! Every check of one composite at one size.

use std::collections::{BTreeMap, BTreeSet};

use botmark_fsp::{Budget, Error, ErrorKind, Lts, Model, Note, Report, System, Target, Trace};

use super::check::Check;
use super::event::{Action, Event, Size};
use super::observers::Runs;

pub struct Failure {
    pub message: String,
    /// A run that shows it, or for something that cannot happen, that leads up to it.
    pub trace: Option<Trace>,
    pub sign: Option<Sign>,
}

/// What a failure shows about the model as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// It has a bot or a node that this size should not.
    FixedRange,
    /// Its nodes do pair bots, but answer only one of the two.
    HalfAnswers,
}

impl Failure {
    fn new(message: impl Into<String>, trace: Option<Trace>) -> Self {
        Self { message: message.into(), trace, sign: None }
    }

    fn showing(self, sign: Sign) -> Self {
        Self { sign: Some(sign), ..self }
    }
}

pub struct Trial {
    pub size: Size,
    /// Or why the model does not compile at this size.
    pub report: Result<Report, Note>,
    /// The actions that some label was read as, whether or not they can happen.
    pub recognised: BTreeSet<Action>,
    /// Only for the checks that apply at this size.
    pub verdicts: BTreeMap<Check, Option<Failure>>,
}

impl Trial {
    /// `Err` only if the model is too large.
    pub fn run(model: &Model, process: &str, size: Size, budget: &Budget) -> Result<Self, Error> {
        let target = Target { constants: size.constants(), ..Target::named(process) };
        let mut system = match model.compile(&target, budget) {
            Ok(system) => system,
            Err(error) if error.kind == ErrorKind::TooLarge => return Err(error),
            Err(error) => return Ok(Self::uncompiled(size, *error.note)),
        };
        system.reveal();
        system.require_progress((0..size.bots).map(|bot| answers_to(bot, &system)).collect());
        let (report, lts) = system.check_and_build(budget)?;
        let runs = Runs::new(&lts, size, budget);
        let verdicts = Judge { size, system: &system, runs, report: &report }.verdicts()?;
        let events = lts.alphabet().iter().filter_map(|label| Event::of(label));
        let recognised = events.map(|event| event.action).collect();
        Ok(Self { size, report: Ok(report), recognised, verdicts })
    }

    fn uncompiled(size: Size, note: Note) -> Self {
        let failure =
            Failure::new(format!("it does not compile with {size}: {}", note.cause), None);
        let verdicts = BTreeMap::from([(Check::Safe, Some(failure))]);
        Self { size, report: Err(note), recognised: BTreeSet::new(), verdicts }
    }

    pub fn failure(&self, check: Check) -> Option<&Failure> {
        self.verdicts.get(&check)?.as_ref()
    }

    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.verdicts.values().flatten()
    }
}

/// The progress test that `bot` goes on being answered.
fn answers_to(bot: i32, system: &System) -> (String, Vec<String>) {
    let is_answer = |event: Event| (event.bot, event.action) == (bot, Action::Respond);
    let labels = system.components().flat_map(Lts::alphabet);
    let labels = labels.filter(|label| Event::of(label).is_some_and(is_answer));
    (format!("bot {bot}"), labels.cloned().collect())
}

struct Judge<'a> {
    size: Size,
    system: &'a System,
    runs: Runs<'a>,
    report: &'a Report,
}

type Verdict = Result<Option<Failure>, Error>;

impl Judge<'_> {
    fn verdicts(&self) -> Result<BTreeMap<Check, Option<Failure>>, Error> {
        let size = self.size;
        let mut verdicts =
            BTreeMap::from([(Check::Safe, self.safe()), (Check::Deadlock, self.deadlock()?)]);
        let occurring = self.runs.occurring();
        if let Some(&extra) = occurring.iter().find(|event| !size.holds(event)) {
            let trace = self.runs.ending_in(extra)?;
            let message = format!("{extra}, although there should be only {size}");
            let failure = Failure::new(message, trace).showing(Sign::FixedRange);
            verdicts.insert(Check::Actions, Some(failure));
            // The other checks would blame the bots that they can see for those that they cannot.
            return Ok(verdicts);
        }
        verdicts.insert(Check::Cycle, self.cycle()?);
        let (pairing, partners) = self.deals(&occurring)?;
        verdicts.insert(Check::Pairing, pairing);
        if size.bots >= 2 {
            verdicts.insert(Check::Actions, self.actions(&occurring)?);
            verdicts.insert(Check::Partners, partners);
        }
        // With fewer bots, nodes that take no offer until two bots are there would fail.
        if size.bots >= 4 && size.nodes >= 2 {
            verdicts.insert(Check::Independence, self.independence()?);
        }
        if let Some(starved) = self.report.starvation.as_ref().filter(|_| !size.can_deadlock()) {
            let failure = starved.first().map(|set| {
                let message =
                    format!("after this run, {} can never be answered again", set.tests[0]);
                Failure::new(message, Some(set.trace.clone()))
            });
            verdicts.insert(Check::Progress, failure);
        }
        Ok(verdicts)
    }

    fn safe(&self) -> Option<Failure> {
        let violation = self.report.violation.as_ref()?;
        let message = format!("`{}` reaches ERROR", violation.process);
        Some(Failure::new(message, Some(violation.trace.clone())))
    }

    fn deadlock(&self) -> Verdict {
        Ok(match (&self.report.deadlock, self.size.can_deadlock()) {
            (Some(trace), false) => {
                let message = "after this run nothing can happen, although real bots could go on";
                Some(Failure::new(message, Some(trace.clone())))
            }
            (None, true) => {
                let alone = |bot| Event { bot, action: Action::Offer, node: bot };
                let trace = self.runs.to(&(0..self.size.bots).map(alone).collect::<Vec<_>>())?;
                Some(Failure::new(
                    "the model always goes on at a size where real bots can get stuck",
                    trace,
                ))
            }
            _ => None,
        })
    }

    fn actions(&self, occurring: &BTreeSet<Event>) -> Verdict {
        let Some(missing) = self.size.events().find(|event| !occurring.contains(event)) else {
            return Ok(None);
        };
        let before =
            missing.action.previous().map(|action| self.runs.to(&[Event { action, ..missing }]));
        let message = format!("with {}, it never happens that {missing}", self.size);
        Ok(Some(Failure::new(message, before.transpose()?.flatten())))
    }

    fn cycle(&self) -> Verdict {
        for bot in 0..self.size.bots {
            if !self.runs.is_held_to_cycle(bot, self.system)?
                && let Some(trace) = self.runs.stray(bot)?
            {
                let message = format!("{} out of turn", last_event(&trace));
                return Ok(Some(Failure::new(message, Some(trace))));
            }
        }
        Ok(None)
    }

    /// The verdicts on pairing and on partners.
    fn deals(
        &self,
        occurring: &BTreeSet<Event>,
    ) -> Result<(Option<Failure>, Option<Failure>), Error> {
        let (mut pairing, mut partners) = (None, None);
        let bots = self.size.bots;
        for node in 0..self.size.nodes {
            let deals = self.runs.deals(node)?;
            pairing = pairing.or(deals.unpaired.map(|trace| {
                Failure::new(format!("{} without a partner", last_event(&trace)), Some(trace))
            }));
            let mut pairs = (0..bots).flat_map(|low| (low + 1..bots).map(move |high| (low, high)));
            if partners.is_none()
                && let Some((low, high)) = pairs.find(|pair| !deals.partners.contains(pair))
            {
                let message = format!("bots {low} and {high} can never be partners at node {node}");
                partners =
                    Some(Failure::new(message, self.about_to_offer((low, node), (high, node))?));
            }
        }
        if bots >= 2 && occurring.iter().all(|event| event.action != Action::Respond) {
            pairing = Some(Failure::new("no bot is ever answered", self.report.deadlock.clone()));
        }
        // Where every bot can always be answered again, none is left owed.
        let may_starve = self.report.deadlock.is_some()
            || self.report.starvation.as_ref().is_none_or(|sets| !sets.is_empty());
        if pairing.is_none() && may_starve {
            let message = "after this run, the partner of a bot that was answered never can be";
            let failure = |run| Failure::new(message, Some(run)).showing(Sign::HalfAnswers);
            pairing = self.runs.half_answered()?.map(failure);
        }
        Ok((pairing, partners))
    }

    fn independence(&self) -> Verdict {
        if self.runs.overlap()? {
            return Ok(None);
        }
        let message = "while a bot waits at one node, no bot can offer at another";
        Ok(Some(Failure::new(message, self.about_to_offer((0, 0), (1, 1))?)))
    }

    /// A run after which one bot has offered at its node, and a second has entered its own.
    fn about_to_offer(
        &self,
        first: (i32, i32),
        second: (i32, i32),
    ) -> Result<Option<Trace>, Error> {
        let event = |(bot, node), action| Event { bot, action, node };
        self.runs.to(&[event(first, Action::Offer), event(second, Action::Enter)])
    }
}

fn last_event(trace: &Trace) -> String {
    let event = trace.last().and_then(|label| Event::of(label));
    event.map(|event| event.to_string()).unwrap_or_default()
}
