//! Generations to a maze's score, and what to tell the student about it.

use serde::{Deserialize, Serialize};

use super::Goal;
use super::walk::{Generation, Outcome};
use crate::base::arithmetic::{counted, mean};
use crate::kinds::maze::graph::Optimum;
use crate::kinds::maze::mazes::Graph;
use crate::results::{Case, Fault};

/// The raw results, in `test --json` and `results.json`.
#[derive(Serialize, Deserialize)]
pub struct Detail {
    pub graphs: Vec<Scored>,
}

/// One maze's results.
#[derive(Serialize, Deserialize)]
pub struct Scored {
    pub name: String,
    pub score: f64,
    /// Per entry: the highest level for Greedy, the fewest moves for Quick.
    targets: Vec<u32>,
    /// How many generations, from the last, were scored.
    counted: usize,
    generations: Vec<Run>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Run {
    outcome: Outcome,
    resources: u8,
    moves: u32,
    /// Its name, which may be more exact than the outcome.
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
}

impl Detail {
    pub fn generation(&self, maze: &str, number: u32) -> Option<&Run> {
        self.graphs.iter().find(|scored| scored.name == maze)?.generations.get(number as usize)
    }
}

impl From<&Generation> for Run {
    fn from(run: &Generation) -> Self {
        let fault = run.fault.as_ref().map(|fault| fault.name.clone());
        Self { outcome: run.outcome, resources: run.resources, moves: run.moves, fault }
    }
}

impl Goal {
    fn target(self, best: &Optimum) -> u32 {
        match self {
            Self::Greedy => best.max_resources.into(),
            Self::Quick => best.min_moves,
        }
    }

    /// 0 to 100.
    pub fn score(self, run: &Generation, best: &Optimum) -> f64 {
        let target = f64::from(self.target(best));
        match self {
            _ if run.outcome != Outcome::Left => 0.0,
            Self::Greedy => 100.0 * f64::from(run.resources) / target,
            Self::Quick => 100.0 * target / f64::from(run.moves),
        }
    }

    /// Achieved against target.
    pub fn describe(self, run: &Generation, best: &Optimum) -> String {
        let moves = counted(run.moves, "move");
        let achieved = match (run.outcome, &run.fault) {
            (_, Some(fault)) => format!("{} after {moves}", fault.name),
            (Outcome::Left, _) if self == Self::Greedy => format!("left with {}", run.resources),
            (Outcome::Left, _) => format!("left in {moves}"),
            (Outcome::Died, _) => format!("died after {moves}"),
            (Outcome::Stuck, _) => format!("stuck after {moves}"),
            (Outcome::OutOfMoves, _) => format!("still inside after {moves}"),
            _ => "not run".to_owned(),
        };
        let unit = if self == Self::Quick { " moves" } else { "" };
        format!("{achieved}; target {}{unit}", self.target(best))
    }

    fn advice(self, outcome: Outcome) -> Option<&'static str> {
        Some(match outcome {
            Outcome::Died => {
                "before each move, leave a message saying where you are going, so that the next generation can tell which move was fatal"
            }
            Outcome::Stuck => {
                "leave a message before trying a new edge, and avoid one from which nobody came back"
            }
            Outcome::OutOfMoves => "watch `moves_left()`, and head for a known exit in time",
            Outcome::Left if self == Self::Greedy => {
                "explore in early generations; then look for a cycle that gains, and the cheapest way from it to an exit"
            }
            Outcome::Left => {
                "explore in early generations; then take the shortest route that your level survives"
            }
            _ => return None,
        })
    }
}

/// Scores the last `counted` generations, or one per entry if that is more.
pub fn judge(goal: Goal, graph: &Graph, runs: &[Generation], counted: usize) -> (Scored, Case) {
    let optima = graph.maze.optima();
    let counted = counted.max(optima.len()).min(runs.len());
    let first = runs.len() - counted;
    let scores: Vec<f64> = runs.iter().map(|run| goal.score(run, &optima[run.entry])).collect();
    let from = |entry: usize| {
        mean((first..runs.len()).filter(|&at| runs[at].entry == entry).map(|at| scores[at]))
    };
    let score = mean((0..optima.len()).map(from));

    let worst =
        (first..runs.len()).rev().min_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(first);
    // A fault in a counted generation cost marks; failing that, the first one is the likeliest cause.
    let faulty = (first..runs.len()).chain(0..first).find(|&at| runs[at].fault.is_some());
    let fault = faulty.and_then(|at| {
        let fault = runs[at].fault.clone()?;
        Some(Fault { message: format!("{} (generation {at})", fault.message), ..fault })
    });
    let uneven = scores[first..].iter().any(|other| *other != scores[worst]);
    let summary = goal.describe(&runs[worst], &optima[runs[worst].entry]);
    let case = Case {
        name: graph.name.clone(),
        hidden: graph.hidden,
        score: Some(score),
        weight: 1.0,
        summary: if uneven { format!("worst of the last {counted}: {summary}") } else { summary },
        advice: goal
            .advice(runs[worst].outcome)
            .filter(|_| score < 100.0 && fault.is_none())
            .map(str::to_owned),
        fault,
        evidence: None,
        curve: scores.iter().map(|score| score.round() as u8).collect(),
        run: Some(faulty.unwrap_or(worst) as u32),
    };
    let targets = optima.iter().map(|best| goal.target(best)).collect();
    let generations = runs.iter().map(Run::from).collect();
    (Scored { name: graph.name.clone(), score, targets, counted, generations }, case)
}
