//! A family's heats, added up.

use serde::{Deserialize, Serialize};

use super::advice::advise;
use super::family::Tally;
use crate::base::arithmetic::{format_mark, mean};
use crate::kinds::maze::mazes::Graph;
use crate::results::{Case, Fault, Figures, Measure, Performance, Table};

/// One family's results, in the order played.
#[derive(Default)]
pub struct FamilyTotals {
    /// The round, and how it went. Only each maze's first fault is kept.
    heats: Vec<(u32, Tally)>,
    faulted_on: Vec<usize>,
}

/// The raw results, in `test --json` and `results.json`.
#[derive(Serialize, Deserialize)]
pub struct Detail {
    mean_total: f64,
    /// Half the width of the mean's 95% confidence interval.
    interval: f64,
    /// The share of its offers that were to cooperate, 0 to 100.
    cooperation: f64,
    /// By round.
    pub totals: Vec<u32>,
}

impl FamilyTotals {
    pub const COLUMNS: [&str; 4] = ["family", "mean total", "95% interval", "cooperated"];

    pub fn add(&mut self, round: u32, graph: usize, mut tally: Tally) {
        if self.faulted_on.contains(&graph) {
            tally.fault = None;
        }
        self.faulted_on.extend(tally.fault.as_ref().map(|_| graph));
        self.heats.push((round, Tally { with: Vec::new(), ..tally }));
    }

    pub fn mean_total(&self) -> f64 {
        mean(self.heats.iter().map(|(_, tally)| f64::from(tally.total)))
    }

    fn detail(&self) -> Detail {
        let totals: Vec<u32> = self.heats.iter().map(|(_, tally)| tally.total).collect();
        let mean_total = self.mean_total();
        let spread = mean(totals.iter().map(|&total| (f64::from(total) - mean_total).powi(2)));
        let interval = 1.96 * (spread / (totals.len().max(2) - 1) as f64).sqrt();
        let sum = |part: fn(&Tally) -> u32| {
            self.heats.iter().map(|(_, tally)| f64::from(part(tally))).sum::<f64>()
        };
        let cooperation = 100.0 * sum(|tally| tally.cooperated) / sum(|tally| tally.deals).max(1.0);
        Detail { mean_total, interval, cooperation, totals }
    }

    /// Its row in the standings, under [`COLUMNS`](Self::COLUMNS).
    pub fn figures(&self) -> Figures {
        let Detail { mean_total, interval, cooperation, .. } = self.detail();
        let cells = vec![
            format_mark(mean_total),
            format!("± {}", format_mark(interval)),
            format!("{cooperation:.0}%"),
        ];
        Figures { score: mean_total, cells }
    }

    /// `floor` is the best house family's mean total.
    pub fn performance(
        &self,
        graphs: &[Graph],
        floor: f64,
        table: Table,
    ) -> serde_json::Result<Performance> {
        let cases = graphs.iter().enumerate().filter_map(|(index, graph)| {
            let heats =
                self.heats.iter().filter(|(round, _)| *round as usize % graphs.len() == index);
            case(graph, &heats.collect::<Vec<_>>(), self.mean_total() < floor)
        });
        let performance = Performance {
            measures: vec![Measure {
                name: "mean total".to_owned(),
                value: self.mean_total(),
                floor,
            }],
            cases: cases.collect(),
            tables: vec![table],
            ..Performance::default()
        };
        performance.with_detail(&self.detail())
    }
}

fn case(graph: &Graph, heats: &[&(u32, Tally)], is_behind: bool) -> Option<Case> {
    let per_heat =
        |part: fn(&Tally) -> u32| mean(heats.iter().map(|(_, tally)| f64::from(part(tally))));
    let (left, perished, lost) =
        (per_heat(|t| t.left), per_heat(|t| t.perished), per_heat(|t| t.lost));
    let (round, tally) = heats.iter().find(|(_, tally)| tally.fault.is_some()).or(heats.first())?;
    let fault = tally.fault.as_deref().map(|fault| Fault {
        message: format!("{} (round {round})", fault.message),
        ..fault.clone()
    });
    let advice = advise(&Vec::from_iter(heats.iter().map(|(_, tally)| tally)), is_behind);
    Some(Case {
        name: graph.name.clone(),
        weight: 1.0,
        summary: format!(
            "mean total {} over {} heats; per heat {left:.1} left, {perished:.1} died, {lost:.1} were lost",
            format_mark(per_heat(|tally| tally.total)),
            heats.len()
        ),
        advice: advice.filter(|_| fault.is_none()).map(str::to_owned),
        fault,
        run: Some(*round),
        ..Case::default()
    })
}
