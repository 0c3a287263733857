//! Progress under fair choice: which actions can be starved for ever.

use std::collections::HashMap;

use super::Starvation;
use super::space::Space;
use super::terminal::terminal_sets;
use crate::Result;
use crate::lts::TAU;

/// Every terminal set must have one of `wanted`, if it has one of `condition` or there is none.
pub struct ProgressTest {
    pub name: String,
    pub condition: Option<Vec<String>>,
    pub wanted: Vec<String>,
}

impl ProgressTest {
    fn size(&self) -> usize {
        1 + self.wanted.len() + self.condition.as_ref().map_or(0, Vec::len)
    }
}

/// Each failed test, under the nearest terminal set that fails it.
/// With no tests, every visible action is one.
pub fn starvation<const W: usize>(
    space: &mut Space<W>,
    tests: &[ProgressTest],
) -> Result<Vec<Starvation>> {
    let product = space.product;
    let label = |action: &u32| product.labels[*action as usize].clone();
    let each_action: Vec<ProgressTest> = (product.shown.iter())
        .filter(|&&action| tests.is_empty() && action != TAU)
        .map(|action| ProgressTest {
            name: label(action),
            condition: None,
            wanted: vec![label(action)],
        })
        .collect();
    let actions: HashMap<&String, u32> = product.labels.iter().zip(0..).collect();
    let mut passing: Vec<&ProgressTest> = tests.iter().chain(&each_action).collect();
    let mut found = Vec::new();
    for set in terminal_sets(space)? {
        space.budget.work(passing.iter().map(|test| 4 * test.size()).sum())?;
        let has = |label: &String| {
            actions.get(label).is_some_and(|a| set.actions.binary_search(a).is_ok())
        };
        let fails = |test: &mut &ProgressTest| {
            test.condition.as_ref().is_none_or(|labels| labels.iter().any(has))
                && !test.wanted.iter().any(has)
        };
        let failed: Vec<String> =
            passing.extract_if(.., fails).map(|test| test.name.clone()).collect();
        if !failed.is_empty() {
            let actions: Vec<String> = set.actions.iter().map(label).collect();
            space.budget.keep(actions.iter().map(|label| 48 + label.len()).sum())?;
            found.push(Starvation { tests: failed, trace: space.trace_to(set.entry)?, actions });
        }
    }
    Ok(found)
}
