//! A log as a picture: one lane for each bot, time running down, the student's lines at the side.

use botmark_sdk::executor::{Op, Stay};

use super::breach::Breach;
use super::log::{Act, Event, Log};
use super::scenario::Scenario;
use crate::base::Sources;
use crate::base::repeats::{Stretch, stretches};
use crate::results::{Fault, Place};

/// A longer counterexample keeps half this many rows at each end.
const BRIEF_ROWS: usize = 48;
const SOURCE_CHARACTERS: usize = 60;

#[derive(Clone, PartialEq)]
struct Row {
    task: usize,
    text: String,
    /// A line of source, or of what was printed.
    aside: String,
}

/// The fault for a breach at the end of `log`, placed at the line that shows it best.
pub fn fault(breach: &Breach, log: &Log) -> Fault {
    let mut fault = breach.fault();
    let task = match breach {
        Breach::PairWaiting(_, bot) | Breach::NotWoken(bot) | Breach::NotReleased(bot) => {
            Some(bot.bot.into())
        }
        Breach::Deadlock(..) => {
            let blocked = |event: &&Event| matches!(event.act, Act::Stuck { behind: Some(_) });
            log.events.iter().rfind(blocked).map(|event| event.task)
        }
        _ => log.events.last().map(|event| event.task),
    };
    let own = log.events.iter().rev().filter(|event| Some(event.task) == task);
    let mut this_call = own.take_while(|event| !matches!(event.act, Act::Arrives(_)));
    fault.place = fault.place.or_else(|| this_call.find_map(|event| log.place(event.source)));
    if log.events.iter().any(|event| event.act == Act::Wakes { spurious: true }) {
        fault.hint += "; a `wait` can end with no notify, so test its condition again";
    }
    fault
}

pub fn brief(scenario: &Scenario, log: &Log, sources: &Sources) -> String {
    draw(scenario, log, sources, BRIEF_ROWS)
}

pub fn whole(scenario: &Scenario, log: &Log, sources: &Sources) -> String {
    draw(scenario, log, sources, usize::MAX)
}

fn draw(scenario: &Scenario, log: &Log, sources: &Sources, most_rows: usize) -> String {
    let mut rows = without_repeats(&rows(scenario, log, sources));
    if rows.len() > most_rows {
        let aside = format!("({} steps are left out)", rows.len() - most_rows);
        let middle = most_rows / 2..rows.len() - most_rows / 2;
        rows.splice(middle, [Row { task: 0, text: "...".to_owned(), aside }]);
    }
    let width = |task: usize| {
        let widest = rows.iter().filter(|row| row.task == task).map(|row| row.text.len()).max();
        Some((task, widest?.max(scenario.task_name(task).len())))
    };
    let lanes: Vec<(usize, usize)> = (0..=scenario.closer()).filter_map(width).collect();
    let line = |cell: &dyn Fn(usize) -> String, aside: &str| {
        let cells = lanes.iter().map(|&(task, width)| format!("{:width$} | ", cell(task)));
        format!("{}\n", (cells.collect::<String>() + aside).trim_end())
    };
    let mut text = heading(scenario) + &line(&|task| scenario.task_name(task), "");
    text.extend(lanes.iter().map(|(_, width)| "-".repeat(*width) + "-+-"));
    text += "\n";
    for row in &rows {
        let cell = |task| if task == row.task { row.text.clone() } else { String::new() };
        text += &line(&cell, &row.aside);
    }
    text
}

fn without_repeats(rows: &[Row]) -> Vec<Row> {
    let mut kept = Vec::new();
    for stretch @ Stretch { items, .. } in stretches(rows) {
        kept.extend_from_slice(items);
        let task = items[0].task;
        kept.extend(stretch.note("step").map(|aside| Row { task, text: "...".to_owned(), aside }));
    }
    kept
}

fn heading(scenario: &Scenario) -> String {
    let mut text = format!("Scenario: {}.", scenario.name);
    if let Some(again) = scenario.stays().find(|stay| stay.visit == 1) {
        text += &format!(" {again} is {}'s second visit.", Stay { visit: 0, ..again });
    }
    for stay in scenario.stays() {
        let others = scenario.stays().filter(|other| other.visit == 0 && other.bot != stay.bot);
        let refused = others.filter(|&other| scenario.distrusts(stay, other));
        let names: Vec<String> = refused.map(|other| other.to_string()).collect();
        if !names.is_empty() {
            text += &format!(" {stay} distrusts {}.", names.join(", "));
        }
    }
    text + "\n"
}

fn rows(scenario: &Scenario, log: &Log, sources: &Sources) -> Vec<Row> {
    let monitors = monitors(log);
    let mut rows = Vec::new();
    // An arrival is drawn just before the bot's first step, where it is easiest to follow.
    let mut arriving: Vec<Vec<Row>> = (0..=scenario.closer()).map(|_| Vec::new()).collect();
    let acted = log.events.iter().rposition(|it| !matches!(it.act, Act::Stuck { .. } | Act::Stall));
    for (at, event) in log.events.iter().enumerate() {
        let task = event.task;
        let row = |text: String, aside: String| Row { task, text, aside };
        match &event.act {
            Act::Arrives(stay) => {
                arriving[task].push(row(format!("{stay} arrives"), String::new()))
            }
            Act::Prints(text) => {
                let into = if arriving[task].is_empty() { &mut rows } else { &mut arriving[task] };
                into.extend(text.lines().map(|line| row("prints".to_owned(), line.to_owned())));
            }
            Act::Stall => {}
            Act::Stuck { .. } if Some(at) < acted => {}
            act => {
                let place = match act {
                    Act::Crashes(fault) => fault.place.clone(),
                    _ => log.place(event.source),
                };
                let aside = place.map(|place| quote(&place, sources)).unwrap_or_default();
                rows.append(&mut arriving[task]);
                rows.push(row(describe(scenario, act, &monitors), aside));
            }
        }
    }
    rows
}

/// Monitors in the order of their first use.
fn monitors(log: &Log) -> Vec<u32> {
    let mut seen = Vec::new();
    for event in &log.events {
        if let Act::Does(Op::Lock(id) | Op::NotifyOne(id) | Op::NotifyAll(id), _) = event.act
            && !seen.contains(&id)
        {
            seen.push(id);
        }
    }
    seen
}

fn describe(scenario: &Scenario, act: &Act, monitors: &[u32]) -> String {
    let on = |verb: &str, id: &u32| match monitors.iter().position(|known| known == id) {
        Some(at) if monitors.len() > 1 => format!("{verb} #{}", at + 1),
        _ => verb.to_owned(),
    };
    let names = |tasks: &[usize]| match tasks {
        [] => "nobody".to_owned(),
        _ => tasks.iter().map(|&task| scenario.task_name(task)).collect::<Vec<_>>().join(", "),
    };
    match act {
        Act::Does(op, woken) => match op {
            Op::Lock(id) => on("locks", id),
            Op::Wait(id) => on("waits", id),
            Op::Unlock(id) => on("unlocks", id),
            Op::NotifyOne(id) | Op::NotifyAll(id) => {
                format!("{}: {}", on("notifies", id), names(woken))
            }
            Op::Ask(asked, about) => format!("{asked} to {about}: {:?}", scenario.offer(*asked)),
            Op::Pay(bot, amount) => format!("pays {bot} {amount:+}"),
        },
        Act::Closes => "is called".to_owned(),
        Act::Returns => "returns".to_owned(),
        Act::Wakes { spurious: false } => "wakes".to_owned(),
        Act::Wakes { spurious: true } => "wakes spuriously".to_owned(),
        Act::Spins => "SPINS".to_owned(),
        Act::Crashes(fault) => fault.name.to_uppercase(),
        Act::Stuck { behind: None } => "STILL WAITING".to_owned(),
        Act::Stuck { behind: Some(holder) } => format!("BLOCKED BY {}", names(&[*holder])),
        Act::Arrives(_) | Act::Prints(_) | Act::Stall => String::new(),
    }
}

fn quote(place: &Place, sources: &Sources) -> String {
    let Some(text) = sources.get(&place.file) else { return String::new() };
    let line = text.lines().nth(place.line.saturating_sub(1)).unwrap_or_default().trim();
    let mut shown: String = line.chars().take(SOURCE_CHARACTERS).collect();
    if shown.len() < line.len() {
        shown += "...";
    }
    format!("{}:{}  {shown}", place.file.rsplit('/').next().unwrap_or_default(), place.line)
}
