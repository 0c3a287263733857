//! Finds the student's own line for a fault that names none: a limit, or a panic inside `std`.
//!
//! Line tables would slow every build, so only work with such a fault is built again with them.

use crate::base::Sources;
use crate::course::Exercise;
use crate::exercise::{Program, Runner};
use crate::language::rust::lines::{Lines, function_at};
use crate::results::{Fault, Performance, Place};

/// Of the callers that a message names.
const MOST_CALLERS: usize = 2;

pub fn locate(
    runner: &Runner,
    exercise: &Exercise,
    program: &Program,
    performance: &mut Performance,
) -> anyhow::Result<()> {
    let is_astray = |fault: &&mut Fault| {
        fault.calls.as_ref().is_some_and(|calls| *calls.module == program.hash)
            && fault.place.as_ref().is_none_or(|place| !program.files.contains_key(&place.file))
    };
    let faults = performance.cases.iter_mut().filter_map(|case| case.fault.as_mut());
    let faults = Vec::from_iter(faults.filter(is_astray));
    if faults.is_empty() {
        return Ok(());
    }
    let built = exercise.kind.build(&runner.with_lines(), &exercise.file, &program.files)?.code;
    let lines = built.as_ref().ok().and_then(|it| Lines::new(&program.code, it, &program.files));
    let Some(lines) = lines else { return Ok(()) };
    for fault in faults {
        let places = fault.calls.take().map(|calls| lines.of(&calls.offsets));
        name(fault, places.unwrap_or_default(), &program.files);
    }
    Ok(())
}

/// `places` are the student's among the calls, innermost first.
fn name(fault: &mut Fault, mut places: Vec<Place>, files: &Sources) {
    if fault.name == Fault::STACK_OVERFLOW {
        // The call that recurs is the cause. Which one happened to be last depends on the processor.
        let times = |place: &Place| places.iter().filter(|other| *other == place).count();
        let recurring = places.iter().filter(|place| times(place) > 2);
        if let Some(first) = recurring.min_by_key(|it| (&it.file, it.line)).cloned() {
            places = vec![first];
        }
    }
    let function = |place: &Place| function_at(files.get(&place.file)?, place.line);
    places.dedup_by_key(|place| function(place));
    let Some((place, callers)) = places.split_first() else { return };
    fault.message.extend(function(place).map(|name| format!(", in `{name}`")));
    for caller in callers.iter().take(MOST_CALLERS) {
        let (Place { file, line }, Some(name)) = (caller, function(caller)) else { continue };
        let file = if *file == place.file { "line ".to_owned() } else { format!("{file}:") };
        fault.message += &format!(", called from `{name}` at {file}{line}");
    }
    fault.place = Some(place.clone());
}
