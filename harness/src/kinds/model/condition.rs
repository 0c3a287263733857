//! The student's statement of when their model can deadlock, marked against the model itself.

use botmark_fsp::{Budget, Model, Role};

use super::assessment::{Assessment, LIMITS};
use super::trial::Trial;
use crate::results::{Case, Fault, Performance};

pub const CASE: &str = "condition";
const CONSTANT: &str = "CanDeadlock";
const UNSTATED: &str = "model-no-condition";

/// The case, whose `weight` is in the units of the checks'.
pub fn judge(model: &Model, assessment: &Assessment, weight: f64) -> Case {
    let case = Case { name: CASE.to_owned(), weight, score: Some(0.0), ..Case::default() };
    let is_it = |name: &&str| name.replace('_', "").eq_ignore_ascii_case(CONSTANT);
    let Some(name) = model.names(Role::Const).find(is_it) else {
        let message = format!("the model has no `const {CONSTANT}`");
        let hint = format!(
            "try each size with `botmark model`, then write `const {CONSTANT} = (...)` below \
             `MaxBot` and `MaxNode`: an expression over them that is true just when the model can \
             deadlock"
        );
        let fault = Some(Fault::new(UNSTATED, message, hint));
        return Case { summary: "not stated, so it earns nothing".to_owned(), fault, ..case };
    };
    let case = Case { hidden: true, ..case };
    let budget = Budget::new(LIMITS);
    let finding = |trial: &Trial| {
        let can_deadlock = trial.report.as_ref().ok()?.deadlock.is_some();
        let stated = model.constant(name, &trial.size.constants(), &budget).ok().flatten();
        Some((trial.size, can_deadlock, stated.map(|value| value != 0)))
    };
    let findings = Vec::from_iter(assessment.marked().filter_map(finding));
    match findings.iter().find(|(_, found, stated)| *stated != Some(*found)) {
        _ if findings.is_empty() => {
            Case { summary: "cannot be judged until the model compiles".to_owned(), ..case }
        }
        Some((size, can_deadlock, _)) => {
            let can = if *can_deadlock { "can" } else { "cannot" };
            let message =
                format!("with {size} the model {can} deadlock, but `{name}` does not say so");
            let hint =
                "try every size with `botmark model`; `MaxBot` is one less than the number of bots";
            let fault = Some(Fault::new("model-condition", message, hint));
            Case { summary: "is not true of the model at every size".to_owned(), fault, ..case }
        }
        None => {
            // It is easy to be right about a model that does nothing.
            let (share, until) = assessment.share();
            let less = until.map(|until| format!(", but earns less {until}")).unwrap_or_default();
            let summary = format!("holds for the model at every size{less}");
            Case { summary, score: Some(share), ..case }
        }
    }
}

/// Leaves only whether the condition is stated, so that trying statements tells a student nothing.
pub fn withhold(performance: &mut Performance) {
    let Some(at) = performance.cases.iter().position(|case| case.name == CASE) else { return };
    let marked = performance.cases.remove(at);
    performance.absolute = Performance::weighing(performance.cases.clone()).absolute;
    let all = marked.weight + performance.cases.iter().map(|case| case.weight).sum::<f64>();
    let worth = format!("{:.0}% of functionality", 100.0 * marked.weight / all);
    let fault = marked.fault.filter(|fault| fault.name == UNSTATED);
    let summary = match fault {
        Some(_) => format!("not stated, which will cost {worth} at marking"),
        None => format!("stated; marking judges whether it is true, for {worth}"),
    };
    performance.cases.push(Case { name: marked.name, summary, fault, ..Case::default() });
}
