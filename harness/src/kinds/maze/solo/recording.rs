//! Watched generations, for the player.

use super::score::{self, Detail, Trial};
use super::walk::{Generation, Outcome, Step};
use super::{Goal, Solo, narrate};
use crate::exercise::recording::{Deed, Frame, Line, Run, Token};
use crate::exercise::{Replay, ReplayCheck, Runner};
use crate::kinds::maze::graph::Maze;
use crate::kinds::maze::mazes::Graph;

impl Solo {
    /// The generations of `trial` that are `watched`, as text and as frames.
    pub(super) fn retell(
        &self,
        runner: &Runner,
        graph: &Graph,
        trial: &Trial,
        watched: impl Fn(u32) -> bool,
    ) -> Replay {
        let view = self.view(runner.seed, graph, trial.number);
        let (mut results, mut stories) = (Vec::new(), Vec::new());
        let mut recording = graph.stage(runner, &view, "move");
        for (number, run) in (0..).zip(&trial.runs).filter(|(number, _)| watched(*number)) {
            let title = score::title(self.settings.trials > 1, trial.number, number);
            recording.runs.push(Run {
                number: trial.number * self.settings.generations + number,
                title: title[..1].to_uppercase() + &title[1..],
                result: self.goal.describe(run, &graph.maze.optima()[run.entry]),
                best: best_route(self.goal, &graph.maze, run.entry),
                messages: run.found.clone(),
                frames: frames(run),
            });
            stories.push((title, narrate::generation(self.goal, &view, run)));
            results.push((number, score::Run::from(run)));
        }
        let text = narrate::legend(&view) + &narrate::generations(&stories);
        let (maze, number, score) = (graph.name.clone(), trial.number, trial.score);
        let check =
            ReplayCheck::new(move |stored: Detail| stored.records(&maze, number, score, &results));
        Replay { text, recording: Some(recording.into()), check: Some(check) }
    }
}

fn best_route(goal: Goal, maze: &Maze, entry: usize) -> Vec<(usize, u8)> {
    let best = &maze.optima()[entry];
    let route = if goal == Goal::Greedy { &best.greedy_route } else { &best.quick_route };
    let arrive = |level: &mut u8, &node: &usize| {
        *level = maze.arrive(*level, node);
        Some((node, *level))
    };
    route.iter().scan(0, arrive).collect()
}

/// Never empty, so that a bot which failed to start still has its fault shown.
fn frames(run: &Generation) -> Vec<Frame> {
    let frame = |step: &Step| Frame {
        bots: vec![Token {
            bot: 0,
            family: 0,
            node: step.node,
            level: step.level,
            deed: Deed::Walks,
        }],
        wrote: step.wrote.clone(),
        lines: Vec::from_iter(
            (!step.printed.is_empty()).then(|| Line::Printed(step.printed.trim_end().to_owned())),
        ),
        ..Frame::default()
    };
    let mut frames: Vec<Frame> = run.steps.iter().map(frame).collect();
    let mut last = frames.pop().unwrap_or_default();
    for bot in &mut last.bots {
        bot.deed = if run.outcome == Outcome::Left { Deed::Leaves } else { Deed::Dies };
    }
    last.lines.extend(run.fault.as_ref().map(|fault| Line::Fault(fault.to_string())));
    frames.push(last);
    frames
}
