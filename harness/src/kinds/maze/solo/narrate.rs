//! A watched generation, as text.

use super::Goal;
use super::walk::{Generation, Step};
use crate::base::repeats::stretches;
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

/// Each story under its title. Where generations repeat those before them, that is said instead.
pub fn generations(stories: &[(String, String)]) -> String {
    let texts = Vec::from_iter(stories.iter().map(|(_, story)| story));
    let (mut text, mut at) = (String::new(), 0);
    for stretch in stretches(&texts) {
        for (title, story) in &stories[at..][..stretch.items.len()] {
            text += &format!("{title}: {story}");
        }
        text.extend(stretch.note("generation").map(|note| note + "\n"));
        at += stretch.items.len() * stretch.times;
    }
    text
}

pub fn generation(goal: Goal, view: &ShuffledMaze, run: &Generation) -> String {
    let told = |step: &Step| {
        let mark = if step.wrote.is_some() { "*" } else { "" };
        (format!("{}:{}{mark}", view.maze.name(step.node), step.level), step.printed.clone())
    };
    let steps = Vec::from_iter(run.steps.iter().map(told));
    let mut text = goal.describe(run, &view.maze.optima()[run.entry]) + "\n";
    let mut once = Vec::new();
    for stretch in stretches(&steps) {
        match stretch.note("step") {
            None => once.extend_from_slice(stretch.items),
            Some(note) => {
                text += &(lines(&std::mem::take(&mut once)) + &lines(stretch.items));
                text += &format!("  {note}\n");
            }
        }
    }
    text += &lines(&once);
    text.extend(run.fault.as_ref().map(|fault| format!("  {fault}\n")));
    text
}

/// Steps, each with what was printed there.
fn lines(steps: &[(String, String)]) -> String {
    let mut text = String::new();
    for steps in steps.split_inclusive(|(_, printed)| !printed.is_empty()) {
        for line in steps.chunks(STEPS_PER_LINE) {
            let words = Vec::from_iter(line.iter().map(|(step, _)| step.as_str()));
            text += &format!("  {}\n", words.join(" "));
        }
        let printed = Vec::from_iter(steps.iter().flat_map(|(_, printed)| printed.lines()));
        for stretch in stretches(&printed) {
            text.extend(stretch.items.iter().map(|line| format!("    | {line}\n")));
            text.extend(stretch.note("line").map(|note| format!("    {note}\n")));
        }
    }
    text
}
