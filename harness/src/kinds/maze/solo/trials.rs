//! How many trials each maze gets. A trial is all the generations, from an empty maze, with ids and
//! luck of its own.
//!
//! The choice rests on scores and fuel alone, so it is the same on every machine.

use super::Settings;
use crate::base::arithmetic::{mean, standard_deviation};

/// Fewer would too often miss a maze that a bot fails one time in four.
const FEWEST: usize = 6;
/// A maze whose few trials agree may still vary, above all if the bot's other mazes do. So this
/// share of its variance is the average maze's. With less, a lucky start ends a maze's trials.
const BORROWED: f64 = 0.5;

/// One maze's trials so far.
#[derive(Debug, Clone, Default)]
pub struct Sample {
    pub scores: Vec<f64>,
    pub fuel: u64,
    /// How many of them were cut short, for running out of fuel too often.
    pub struck_out: usize,
}

impl Sample {
    pub fn mean(&self) -> f64 {
        mean(self.scores.iter().copied())
    }

    /// Half the width of its mean's 95% interval. One trial gives none.
    pub fn interval(&self) -> Option<f64> {
        interval(std::slice::from_ref(self))
    }

    /// Whether it has had `trials` or more, and all were cut short. They are the dearest, and say least.
    fn is_hopeless(&self, trials: usize) -> bool {
        self.struck_out == self.scores.len() && self.struck_out >= trials
    }

    fn variance(&self) -> f64 {
        let deviation = standard_deviation(&self.scores);
        deviation * deviation
    }

    fn count(&self) -> f64 {
        self.scores.len() as f64
    }

    fn fuel_per_trial(&self) -> f64 {
        (self.fuel as f64 / self.count()).max(1.0)
    }
}

/// The mazes to walk once more, by their places. Empty when there have been trials enough.
pub fn next_batch(samples: &[Sample], settings: &Settings) -> Vec<usize> {
    let mazes = || 0..samples.len();
    let spent: u64 = samples.iter().map(|sample| sample.fuel).sum();
    if samples.iter().any(|sample| sample.scores.is_empty()) {
        return mazes().collect();
    } else if samples.len() > 2 && samples.iter().all(|sample| sample.is_hopeless(1)) {
        return Vec::new();
    }
    let mut fuel = settings.trials_fuel as f64 - spent as f64;
    let is_new = |it: &Sample| it.scores.len() < FEWEST.min(settings.trials) && !it.is_hopeless(2);
    let new = Vec::from_iter(mazes().filter(|&maze| is_new(&samples[maze])));
    if !new.is_empty() {
        let cost: f64 = new.iter().map(|&maze| samples[maze].fuel_per_trial()).sum();
        return if cost <= fuel { new } else { Vec::new() };
    }
    let variances = variances(samples);
    let mut counts = Vec::from_iter(samples.iter().map(Sample::count));
    let mut batch = Vec::new();
    while batch.len() < samples.len().max(FEWEST)
        && standard_error(&variances, &counts) > settings.standard_error
    {
        let cost = |maze: usize| samples[maze].fuel_per_trial();
        let worth =
            |maze: usize| variances[maze] / (counts[maze] * (counts[maze] + 1.0)) / cost(maze);
        let open = mazes().filter(|&it| counts[it] < settings.trials as f64 && cost(it) <= fuel);
        let Some(best) = open.max_by(|&a, &b| worth(a).total_cmp(&worth(b))) else { break };
        fuel -= cost(best);
        counts[best] += 1.0;
        batch.push(best);
    }
    batch
}

/// Half the width of the 95% interval of the mean over the mazes, if each had two trials or more.
pub fn interval(samples: &[Sample]) -> Option<f64> {
    let counts = Vec::from_iter(samples.iter().map(Sample::count));
    let is_known = counts.iter().all(|&count| count > 1.0);
    is_known.then(|| 1.96 * standard_error(&variances(samples), &counts))
}

fn variances(samples: &[Sample]) -> Vec<f64> {
    let average = mean(samples.iter().map(Sample::variance));
    let variance = |it: &Sample| (1.0 - BORROWED) * it.variance() + BORROWED * average;
    samples.iter().map(variance).collect()
}

fn standard_error(variances: &[f64], counts: &[f64]) -> f64 {
    let of_sum: f64 = variances.iter().zip(counts).map(|(variance, count)| variance / count).sum();
    of_sum.sqrt() / counts.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::defaults::Defaults;
    use crate::base::luck::Luck;

    /// A bot that scores 100 on each maze with the chance given, in percent, and otherwise 0.
    fn sampled(seed: u64, chances: &[usize], fuel: u64) -> Vec<Sample> {
        let settings = Defaults::of_format(2).section("solo").try_into().unwrap();
        let (mut samples, mut luck) =
            (vec![Sample::default(); chances.len()], Luck::new(seed, &[]));
        loop {
            let batch = next_batch(&samples, &settings);
            if batch.is_empty() {
                return samples;
            }
            for maze in batch {
                samples[maze].scores.push(if luck.below(100) < chances[maze] {
                    100.0
                } else {
                    0.0
                });
                samples[maze].fuel += fuel;
            }
        }
    }

    #[test]
    fn all_or_nothing_bots_vary_by_under_two_points_and_their_intervals_hold_the_truth() {
        let mut strong = [100; 13];
        strong[..2].fill(60);
        for chances in [[50; 13], [20; 13], [90; 13], strong] {
            let truth = mean(chances.map(|chance| chance as f64));
            let runs = Vec::from_iter((0..60).map(|seed| sampled(seed, &chances, 1)));
            let score = |run: &Vec<Sample>| mean(run.iter().map(Sample::mean));
            let scores = Vec::from_iter(runs.iter().map(score));
            assert!(standard_deviation(&scores) < 2.0, "{chances:?}: {scores:?}");
            let holds = |run: &&Vec<Sample>| (score(run) - truth).abs() <= interval(run).unwrap();
            assert!(runs.iter().filter(holds).count() >= 51, "{chances:?}");
        }
    }

    #[test]
    fn trials_go_where_the_variance_is_and_stop_with_the_fuel() {
        let counts = |chances: &[usize], fuel| {
            Vec::from_iter(sampled(1, chances, fuel).iter().map(|it| it.scores.len()))
        };
        assert_eq!(counts(&[100, 0, 100], 1), [FEWEST; 3]);
        let uneven = counts(&[&[50][..], &[100; 12]].concat(), 1);
        assert!(uneven[1..].iter().all(|count| count * 3 < uneven[0]), "{uneven:?}");
        assert_eq!(counts(&[50; 13], 5 * 500_000_000), [1; 13]);
    }

    #[test]
    fn an_endless_loop_is_not_tried_again_and_again() {
        let settings = Defaults::of_format(2).section("solo").try_into().unwrap();
        let sample = |trials, struck_out| Sample { scores: vec![0.0; trials], fuel: 1, struck_out };
        assert!(next_batch(&vec![sample(1, 1); 6], &settings).is_empty());
        assert_eq!(next_batch(&[sample(2, 2), sample(2, 1), sample(2, 0)], &settings), [1, 2]);
    }
}
