//! Findings to marks: one case for each property.

use serde_json::json;

use super::property::{Definition, Property};
use super::scenario::Level;
use super::search::{Counterexample, Findings};
use super::{Settings, lanes};
use crate::base::Sources;
use crate::base::arithmetic::{format_mark, mean};
use crate::results::{Case, Fault, Performance};

struct Scorer<'a> {
    findings: &'a [Findings],
    settings: &'a Settings,
    sources: &'a Sources,
}

pub fn score(
    findings: &[Findings],
    settings: &Settings,
    sources: &Sources,
) -> serde_json::Result<Performance> {
    let scorer = Scorer { findings, settings, sources };
    let cases: Vec<Case> =
        settings.properties().map(|definition| scorer.case(definition)).collect();
    let earned: f64 = cases.iter().map(|case| case.weight * case.score.unwrap_or(0.0)).sum();
    let absolute = earned / cases.iter().map(|case| case.weight).sum::<f64>();
    let scenario = |found: &Findings| {
        json!({
            "name": found.scenario.name,
            "schedules": found.tried,
            "exhaustive": scorer.is_exhaustive(found),
            "fuel": found.fuel,
            "deals_made": found.deals_made,
            "deals_required": found.deals_required,
        })
    };
    Performance { absolute: Some(absolute.min(100.0)), cases, ..Performance::default() }
        .with_detail(&json!({ "scenarios": findings.iter().map(scenario).collect::<Vec<_>>() }))
}

impl Scorer<'_> {
    fn at(&self, level: Level) -> impl Iterator<Item = &Findings> {
        self.findings.iter().filter(move |found| found.scenario.level() == level)
    }

    fn case(&self, definition: &Definition) -> Case {
        let property = definition.property;
        let level = property.level();
        let lost = |summary: &str| Case {
            name: definition.name.to_owned(),
            weight: self.settings.worth(definition),
            score: Some(0.0),
            summary: summary.to_owned(),
            ..Case::default()
        };
        if let Some(summary) = self.unearned(property) {
            return lost(summary);
        }
        if let Some(found) = self.counterexample(property) {
            return Case {
                fault: Some(lanes::fault(&found.breach, &found.log)),
                evidence: Some(lanes::brief(found.scenario, &found.log, self.sources)),
                run: Some(found.run),
                ..lost(&format!("broken with {}", found.scenario.name))
            };
        }
        let starved: usize = self.at(level).map(|found| found.starved).sum();
        if starved > 0 && matches!(property, Property::NoSpinning | Property::Matching) {
            let message = format!("used up the fuel for all schedules, with up to {starved} to go");
            let hint =
                "a visit needs little work: look for long loops, big arrays or much printing";
            let fault = Fault::new(Fault::OUT_OF_FUEL, message, hint);
            return Case { fault: Some(fault), ..lost("too slow to be tried in full") };
        }
        let share = self.share(level);
        if format_mark(100.0 * share) == format_mark(0.0) {
            let advice = "a property earns marks only for the deals that are made: pair two \
                          bots, ask both for an `offer`, and `pay` both";
            let case = lost("not shown, since no required deal was made");
            return Case { advice: Some(advice.to_owned()), ..case };
        }
        let mut case = Case { score: Some(100.0 * share), ..lost(&self.coverage(level)) };
        if share < 1.0 {
            case.summary += &format!("; {}% of required deals made", format_mark(100.0 * share));
            let advice =
                "marks are scaled by the share of required deals made: mend the faults first";
            case.advice = Some(advice.to_owned());
        }
        case
    }

    /// Why a property earns nothing, whether or not it was broken.
    fn unearned(&self, property: Property) -> Option<&'static str> {
        match property {
            // A broker that ignores distrust leaves no pair waiting, which is no feat.
            Property::Matching if self.counterexample(Property::Distrust).is_some() => {
                Some("earned only when distrust is respected")
            }
            Property::NoLateDeals | Property::Release
                if !self.at(Level::Standard).any(|found| found.ever_closed)
                    && self.counterexample(property).is_none() =>
            {
                Some("not shown, since `close` never returned")
            }
            _ => None,
        }
    }

    /// What breaks only under distrust costs `matching`, so trying the advanced level risks no
    /// standard marks, and no slip is charged at both levels.
    fn counterexample(&self, property: Property) -> Option<&Counterexample> {
        let counts = |broken: Property| match property {
            Property::Matching if broken.level() == Level::Standard => {
                self.counterexample(broken).is_none()
            }
            _ => broken == property,
        };
        let all = self.at(property.level()).flat_map(|found| &found.counterexamples);
        all.filter(|(broken, _)| counts(**broken)).map(|(_, it)| it).min_by_key(|it| it.rank)
    }

    /// Doing nothing breaks few properties, so marks follow the deals made. Schedules left untried
    /// for want of fuel make none, so that burning fuel cannot hide a race.
    fn share(&self, level: Level) -> f64 {
        let demanding = self.at(level).filter(|found| found.deals_required > 0);
        let made = demanding.map(|it| f64::from(it.deals_made) / f64::from(it.deals_required));
        let tried = self.at(level).map(|it| it.tried as f64 / (it.tried + it.starved) as f64);
        mean(made) * mean(tried)
    }

    fn is_exhaustive(&self, found: &Findings) -> bool {
        found.frontier.is_none_or(|fewest| fewest > self.settings.preemptions)
    }

    fn coverage(&self, level: Level) -> String {
        let tried: usize = self.at(level).map(|found| found.tried).sum();
        let complete = self.at(level).filter(|found| self.is_exhaustive(found)).count();
        let (all, bound) = (self.at(level).count(), self.settings.preemptions);
        let scenarios = if complete == all {
            "every scenario".into()
        } else {
            format!("{complete} of {all} scenarios")
        };
        format!("held in {tried} schedules (all within preemption bound {bound} in {scenarios})")
    }
}
