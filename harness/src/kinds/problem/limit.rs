//! The fuel limit, from the fuel that the accepted solutions need.

use anyhow::{Context, bail};
use rayon::prelude::*;

use super::Problem;
use super::judge::Outcome;
use super::package::Code;
use crate::exercise::Runner;

/// What an accepted solution may use while it is being measured: about a minute.
pub const CEILING: u64 = 500_000_000_000;
/// With no solution to measure.
pub const UNMEASURED: u64 = 10_000_000_000;

#[derive(Debug, Clone)]
pub struct Limit {
    pub fuel: u64,
    pub origin: Origin,
}

#[derive(Debug, Clone)]
pub enum Origin {
    Setting,
    Publication,
    /// The slowest solution's name, and its fuel.
    Measured(String, u64),
    Unmeasured,
}

impl Problem {
    /// The solutions that set the limit: those in the students' languages, if there are any.
    pub(super) fn pacers(&self) -> Vec<(&str, &Code)> {
        let examples = self.package.examples.iter().filter(|example| example.sets_limit);
        let examples = examples.filter_map(|it| Some((it.name.as_str(), it.code.as_ref()?)));
        let own = self.solutions.iter().map(|(name, code)| (name.as_str(), code));
        let mut all = Vec::from_iter(examples.chain(own));
        if all.iter().any(|(_, code)| self.languages.contains(&code.language)) {
            all.retain(|(_, code)| self.languages.contains(&code.language));
        }
        all
    }

    pub(super) fn find_limit(&self, runner: &Runner) -> anyhow::Result<Limit> {
        let pacers = self.pacers();
        if self.settings.fuel > 0 {
            return Ok(Limit { fuel: self.settings.fuel, origin: Origin::Setting });
        } else if let Some(fuel) = self.frozen_fuel {
            return Ok(Limit { fuel, origin: Origin::Publication });
        } else if pacers.is_empty() {
            let fuel = UNMEASURED.max(self.settings.min_fuel);
            return Ok(Limit { fuel, origin: Origin::Unmeasured });
        }
        let measured = pacers.par_iter().map(|(name, code)| {
            let outcomes = self.measure(runner, code).with_context(|| format!("running {name}"))?;
            // One that fails is for `check` to report. Its fuel would say nothing.
            let right = outcomes.filter(|all| all.iter().all(|it| it.fault.is_none()));
            anyhow::Ok(right.and_then(|all| all.iter().map(|it| (it.fuel, *name)).max()))
        });
        let measured = measured.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
        let Some((most, name)) = measured.into_iter().flatten().max() else {
            bail!("no accepted solution passes, so there is no fuel limit; run `botmark check`")
        };
        let fuel = rounded_up((most as f64 * self.package.config.multiplier).ceil() as u64);
        let origin = Origin::Measured(name.to_owned(), most);
        Ok(Limit { fuel: fuel.max(self.settings.min_fuel), origin })
    }

    /// Its outcomes up to its first failure, whatever the course's seed. `None` if it does not compile.
    fn measure(&self, runner: &Runner, code: &Code) -> anyhow::Result<Option<Vec<Outcome>>> {
        let Ok(wasm) = self.compile(runner, code)?.code else { return Ok(None) };
        self.try_until(runner, (&wasm, code.language), CEILING, None).map(Some)
    }
}

/// To two figures, so that a small change to a solution seldom moves the limit.
fn rounded_up(fuel: u64) -> u64 {
    fuel.next_multiple_of(10u64.pow(fuel.max(10).ilog10() - 1))
}

/// `1,200,000`
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_rounded_up_to_two_figures() {
        assert_eq!([0, 7, 100, 101, 9_901].map(rounded_up), [0, 7, 100, 110, 10_000]);
        assert_eq!(grouped(rounded_up(1_020_000_001)), "1,100,000,000");
    }
}
