//! Which rule of the late policy, or which grade, differs for a student between two gradings.

use crate::base::arithmetic::figure;
use crate::results::{Lateness, Student};

/// Only what had an effect, so results that recorded less of their lateness compare as equal.
pub fn between(old: &Student, new: &Student) -> Vec<String> {
    let records = [&old.record, &new.record];
    let mut reasons = Vec::new();
    if old.standing == new.standing {
        reasons.extend(differing(records, "late penalty", |it| format!("{}%", it.penalty_percent)));
    }
    reasons.extend(differing(records, "`late_cap`", |it| or_none(it.late_cap().map(figure))));
    reasons.extend(differing(records, "slip days used", |it| {
        it.slip_days.map_or(0, |days| days.used).to_string()
    }));
    if !reasons.is_empty() || old.standing != new.standing {
        reasons.extend(causes([old.record.lateness, new.record.lateness]));
    }
    match records.map(|record| &record.waiver) {
        [None, Some(waiver)] => reasons.push(waiver.note()),
        [Some(_), None] => reasons.push("waiver removed".to_owned()),
        _ => {}
    }
    reasons.extend(differing([old, new], "grade", |it| or_none(it.grade.clone())));
    reasons
}

fn causes(both: [Option<Lateness>; 2]) -> Vec<String> {
    let [Some(old), Some(new)] = &both else { return Vec::new() };
    let mut causes = Vec::from_iter(differing([old, new], "time or deadline:", Lateness::extent));
    causes.extend(differing([old, new], "`grace_minutes`", |it| it.grace_minutes.to_string()));
    if let (Some(old), Some(new)) = (&old.charge, &new.charge) {
        causes.extend(differing([&old.rate, &new.rate], "`late`", |rate| {
            format!("{}% per {}", figure(rate.percent), rate.per.name())
        }));
    }
    causes
}

fn differing<T>(both: [&T; 2], what: &str, shown: impl Fn(&T) -> String) -> Option<String> {
    let [was, is] = both.map(shown);
    (was != is).then(|| format!("{what} {was} -> {is}"))
}

fn or_none(value: Option<String>) -> String {
    value.unwrap_or_else(|| "none".to_owned())
}
