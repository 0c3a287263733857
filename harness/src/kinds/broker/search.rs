//! Tries each scenario under each strategy, within the budgets, and keeps the best counterexamples.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use anyhow::anyhow;

use super::Settings;
use super::breach::Breach;
use super::exhaustive::Exhaustive;
use super::judge::judge;
use super::log::Log;
use super::property::Property;
use super::random::Random;
use super::scenario::{Closing, SCENARIOS, Scenario, of_run, run_number};
use super::strategy::Strategy;
use crate::base::luck::Luck;

/// Where a broker runs.
pub trait Stage {
    /// Plays one schedule on a new node, and says how much fuel that took.
    fn play(
        &mut self,
        scenario: &Scenario,
        strategy: &mut dyn Strategy,
        watched: bool,
    ) -> anyhow::Result<(Log, u64)>;
}

pub struct Counterexample {
    pub scenario: &'static Scenario,
    pub run: u32,
    pub breach: Breach,
    /// Up to the breach.
    pub log: Log,
    /// The least is shown: one that any seed finds, then one with no spurious wake-up, then the shortest.
    pub rank: (bool, bool, usize),
}

/// What came of one scenario.
pub struct Findings {
    pub scenario: &'static Scenario,
    pub counterexamples: BTreeMap<Property, Counterexample>,
    pub tried: usize,
    /// Schedules that there was no fuel for.
    pub starved: usize,
    /// The fewest preemptions of any schedule not tried.
    pub frontier: Option<usize>,
    pub fuel: u64,
    pub deals_made: u32,
    pub deals_required: u32,
    pub ever_closed: bool,
}

pub struct Search<'a> {
    pub settings: &'a Settings,
    pub seed: u64,
    pub exercise: &'a str,
}

impl Search<'_> {
    pub fn explore(&self, stage: &mut dyn Stage) -> anyhow::Result<Vec<Findings>> {
        let wanted = |&index: &usize| self.settings.marks(SCENARIOS[index].level()) > 0.0;
        let indices: Vec<usize> = (0..SCENARIOS.len()).filter(wanted).collect();
        let mut fuel = self.settings.total_fuel;
        let mut all = Vec::new();
        for (done, &index) in indices.iter().enumerate() {
            let findings = self.explore_one(stage, index, fuel / (indices.len() - done) as u64)?;
            fuel = fuel.saturating_sub(findings.fuel);
            all.push(findings);
        }
        Ok(all)
    }

    /// Plays the schedule that a counterexample calls `run`, keeping what the broker prints.
    pub fn again(
        &self,
        stage: &mut dyn Stage,
        run: u32,
    ) -> anyhow::Result<(&'static Scenario, Log)> {
        let unknown = || anyhow!("this broker has no run {run}; leave out `--run` to see one");
        let (scenario, wanted) = of_run(run).ok_or_else(unknown)?;
        let (mut number, mut found) = (0, None);
        // Each schedule follows from those before it.
        self.each_schedule(scenario, |strategy, _| {
            let watched = number == wanted;
            let (log, _) = stage.play(scenario, strategy, watched)?;
            number += 1;
            found = watched.then_some((scenario, log));
            Ok(if watched { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        found.ok_or_else(unknown)
    }

    fn explore_one(
        &self,
        stage: &mut dyn Stage,
        index: usize,
        fuel: u64,
    ) -> anyhow::Result<Findings> {
        let scenario = &SCENARIOS[index];
        let mut findings = Findings::new(scenario);
        let planned = self.budget(scenario) + self.settings.random_schedules;
        findings.frontier = self.each_schedule(scenario, |strategy, seeded| {
            let (log, burnt) = stage.play(scenario, strategy, false)?;
            findings.add(&log, run_number(index, findings.tried), seeded);
            findings.fuel += burnt;
            if findings.fuel < fuel {
                return Ok(ControlFlow::Continue(()));
            }
            findings.starved = planned - findings.tried;
            Ok(ControlFlow::Break(()))
        })?;
        Ok(findings)
    }

    /// The most schedules that the exhaustive search tries.
    fn budget(&self, scenario: &Scenario) -> usize {
        self.settings.schedules.div_ceil(if scenario.is_crowd { 10 } else { 1 })
    }

    /// Calls `play` for each schedule in turn, saying whether it depends on the seed. Gives the
    /// exhaustive search's frontier.
    fn each_schedule(
        &self,
        scenario: &Scenario,
        mut play: impl FnMut(&mut dyn Strategy, bool) -> anyhow::Result<ControlFlow<()>>,
    ) -> anyhow::Result<Option<usize>> {
        let mut exhaustive = Exhaustive::new(self.settings.preemptions, self.budget(scenario));
        while exhaustive.begin() {
            if play(&mut exhaustive, false)?.is_break() {
                return Ok(exhaustive.frontier());
            }
        }
        let frontier = exhaustive.frontier();
        let luck = Luck::new(self.seed, &[self.exercise, scenario.name]);
        let mut random = Random::new(luck, scenario, self.settings.random_schedules);
        while frontier.is_some() && random.begin() && play(&mut random, true)?.is_continue() {}
        Ok(frontier)
    }
}

impl Findings {
    fn new(scenario: &'static Scenario) -> Self {
        Self {
            scenario,
            counterexamples: BTreeMap::new(),
            tried: 0,
            starved: 0,
            frontier: None,
            fuel: 0,
            deals_made: 0,
            deals_required: 0,
            ever_closed: false,
        }
    }

    fn add(&mut self, log: &Log, run: u32, seeded: bool) {
        let scenario = self.scenario;
        let ruling = judge(scenario, log);
        self.tried += 1;
        self.ever_closed |= ruling.closed;
        if let (Closing::After(required), false) = (scenario.closing, ruling.spurious) {
            self.deals_required += required;
            self.deals_made += ruling.deals.min(required);
        }
        for (at, breach) in ruling.breaches {
            let (property, rank) = (breach.property(), (seeded, ruling.spurious, at));
            if self.counterexamples.get(&property).is_none_or(|known| rank < known.rank) {
                let log = log.up_to(at);
                let found = Counterexample { scenario, run, breach, log, rank };
                self.counterexamples.insert(property, found);
            }
        }
    }
}
