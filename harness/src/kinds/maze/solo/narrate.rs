//! A watched generation, as text.

use super::Goal;
use super::walk::Generation;
use crate::kinds::maze::shuffled::ShuffledMaze;

const STEPS_PER_LINE: usize = 12;

/// Which id the bot saw for each node, since its own output speaks in ids.
pub fn legend(view: &ShuffledMaze) -> String {
    let pairs: Vec<String> = (0..view.maze.node_count())
        .map(|node| format!("{}={}", view.maze.name(node), view.id(node)))
        .collect();
    format!(
        "node ids: {}\nsteps are node:level, with * where a message was left\n",
        pairs.join(" ")
    )
}

pub fn generation(goal: Goal, view: &ShuffledMaze, number: usize, run: &Generation) -> String {
    let mut text =
        format!("generation {number}: {}\n", goal.describe(run, &view.maze.optima()[run.entry]));
    for stretch in run.steps.split_inclusive(|step| !step.printed.is_empty()) {
        for steps in stretch.chunks(STEPS_PER_LINE) {
            text += " ";
            for step in steps {
                let mark = if step.wrote.is_some() { "*" } else { "" };
                text += &format!(" {}:{}{mark}", view.maze.name(step.node), step.level);
            }
            text += "\n";
        }
        for line in stretch.iter().flat_map(|step| step.printed.lines()) {
            text += &format!("    | {line}\n");
        }
    }
    if let Some(fault) = &run.fault {
        text += &format!("  {fault}\n");
    }
    text
}
