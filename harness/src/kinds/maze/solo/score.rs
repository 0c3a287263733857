//! Generations to a maze's score, and what to tell the student about it.

use serde::{Deserialize, Serialize};

use super::Goal;
use super::advice::advise;
use super::trials::Sample;
use super::walk::{Generation, Outcome};
use crate::base::arithmetic::{counted, mean};
use crate::kinds::maze::graph::{Maze, Optimum};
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
    /// Half the width of the score's 95% interval.
    #[serde(default)]
    interval: Option<f64>,
    /// Each trial's score.
    #[serde(default)]
    trials: Vec<f64>,
    /// Per entry: the highest level for Greedy, the fewest moves for Quick.
    targets: Vec<u32>,
    /// How many generations, from the last, were scored.
    counted: usize,
    /// The trial whose `generations` these are: the most telling.
    #[serde(default)]
    trial: u32,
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
    /// Whether a replay of `trial` is as recorded. Of all but one trial only the score is kept.
    pub fn records(&self, maze: &str, trial: u32, score: f64, shown: &[(u32, Run)]) -> bool {
        let is_kept = |scored: &Scored| match scored.trial == trial {
            true => shown.iter().all(|(at, run)| scored.generations.get(*at as usize) == Some(run)),
            false => scored.trials.get(trial as usize) == Some(&score),
        };
        self.graphs.iter().find(|scored| scored.name == maze).is_some_and(is_kept)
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
}

/// All the generations of one trial, scored.
pub struct Trial {
    pub number: u32,
    pub runs: Vec<Generation>,
    /// By generation.
    scores: Vec<f64>,
    /// The first generation that counts.
    first: usize,
    pub score: f64,
}

impl Trial {
    /// Scores the last `counted` generations, or one per entry if that is more.
    pub fn new(
        goal: Goal,
        maze: &Maze,
        number: u32,
        runs: Vec<Generation>,
        counted: usize,
    ) -> Self {
        let optima = maze.optima();
        let first = runs.len().saturating_sub(counted.max(optima.len()));
        let scores = Vec::from_iter(runs.iter().map(|run| goal.score(run, &optima[run.entry])));
        let from = |entry: usize| {
            mean((first..runs.len()).filter(|&at| runs[at].entry == entry).map(|at| scores[at]))
        };
        let score = mean((0..optima.len()).map(from));
        Self { number, runs, scores, first, score }
    }

    /// The one that has more to teach: a fault, or else the lower score. `self` wins a tie.
    pub fn more_telling(self, other: Self) -> Self {
        let rank = |it: &Self| (it.runs.iter().all(|run| run.fault.is_none()), it.score);
        if rank(&other) < rank(&self) { other } else { self }
    }

    /// The generation that the maze's row describes, and that its replay shows. A fault in one that
    /// counts cost marks; failing that, the first fault is the likeliest cause.
    pub fn telling(&self) -> usize {
        let counted = || self.first..self.runs.len();
        let faulty = counted().chain(0..self.first).find(|&at| self.runs[at].fault.is_some());
        let worst = counted().rev().min_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b]));
        faulty.or(worst).unwrap_or(0)
    }

    /// The maze's results, where this is the most telling of the trials in `sample`.
    pub fn judge(&self, goal: Goal, graph: &Graph, sample: &Sample) -> (Scored, Case) {
        let (optima, at, score) = (graph.maze.optima(), self.telling(), sample.mean());
        let (run, counted) = (&self.runs[at], self.runs.len() - self.first);
        let when = title(sample.scores.len() > 1, self.number, at as u32);
        let fault = run.fault.clone();
        let fault = fault.map(|it| Fault { message: format!("{} ({when})", it.message), ..it });
        let is_uneven = self.scores[self.first..].iter().any(|other| *other != self.scores[at]);
        let lead = match sample.interval() {
            _ if at < self.first => format!("{when}, which is not scored: "),
            _ if fault.is_some() && (is_uneven || score != self.score) => format!("{when}: "),
            Some(interval) if interval > 0.0 => {
                format!("± {interval:.0} over {} trials; at worst ", sample.scores.len())
            }
            _ if is_uneven => format!("worst of the last {counted}: "),
            _ => String::new(),
        };
        let has_lost = score < 100.0;
        let case = Case {
            name: graph.name.clone(),
            hidden: graph.hidden,
            score: Some(score),
            weight: 1.0,
            summary: lead + &goal.describe(run, &optima[run.entry]),
            failure: has_lost.then(|| failure(run)),
            advice: advise(goal, &graph.maze, &self.runs, at)
                .filter(|_| has_lost && fault.is_none())
                .map(str::to_owned),
            fault,
            curve: self.scores.iter().map(|score| score.round() as u8).collect(),
            run: Some(self.number * self.runs.len() as u32 + at as u32),
            ..Case::default()
        };
        let scored = Scored {
            name: graph.name.clone(),
            score,
            interval: sample.interval(),
            trials: sample.scores.clone(),
            targets: optima.iter().map(|best| goal.target(best)).collect(),
            counted,
            trial: self.number,
            generations: self.runs.iter().map(Run::from).collect(),
        };
        (scored, case)
    }
}

/// Such as `trial 2, generation 47`.
pub fn title(has_trials: bool, trial: u32, generation: u32) -> String {
    let trial = if has_trials { format!("trial {trial}, ") } else { String::new() };
    format!("{trial}generation {generation}")
}

/// In words that are ours, and that say nothing of the maze.
fn failure(run: &Generation) -> String {
    match (&run.fault, run.outcome) {
        (Some(fault), _) => &fault.name,
        (None, Outcome::Left) => "left, but short of the target",
        (None, Outcome::Died) => "died",
        (None, Outcome::Stuck) => "got stuck",
        (None, Outcome::OutOfMoves) => "ran out of moves",
        (None, _) => "not run",
    }
    .to_owned()
}
