//! Watched generations, for the player.

use super::score::{self, Detail};
use super::walk::{Generation, Outcome, Step};
use super::{Goal, Solo, narrate};
use crate::exercise::recording::{Deed, Frame, Line, Run, Token};
use crate::exercise::{Replay, ReplayCheck, Runner};
use crate::kinds::maze::graph::Maze;
use crate::kinds::maze::mazes::Graph;

impl Solo {
    /// The generations of `runs` that are `watched`, as text and as frames.
    pub(super) fn retell(
        &self,
        runner: &Runner,
        graph: &Graph,
        runs: &[Generation],
        watched: impl Fn(u32) -> bool,
    ) -> Replay {
        let view = self.view(runner.seed, graph);
        let mut results = Vec::new();
        let (mut text, mut recording) =
            (narrate::legend(&view), graph.stage(runner, &view, "move"));
        for (number, run) in (0..).zip(runs).filter(|(number, _)| watched(*number)) {
            text += &narrate::generation(self.goal, &view, number as usize, run);
            results.push((number, score::Run::from(run)));
            recording.runs.push(Run {
                number,
                title: format!("Generation {number}"),
                result: self.goal.describe(run, &graph.maze.optima()[run.entry]),
                best: best_route(self.goal, &graph.maze, run.entry),
                messages: run.found.clone(),
                frames: frames(run),
            });
        }
        let maze = graph.name.clone();
        let check = ReplayCheck::new(move |stored: Detail| {
            results.iter().all(|(number, run)| stored.generation(&maze, *number) == Some(run))
        });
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
