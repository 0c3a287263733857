//! What a program achieved, in terms that every kind of exercise shares.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Fault;
use crate::base::arithmetic::weighted_mean;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Performance {
    /// Absolute functionality, 0 to 100, if the exercise has it.
    pub absolute: Option<f64>,
    /// Half the width of its 95% interval, where luck plays a part and was measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interval: Option<f64>,
    /// The figures that are compared with the class's.
    pub measures: Vec<Measure>,
    pub cases: Vec<Case>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Table>,
    /// For staff: what lies behind cases that were stored under a stand-in name and fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub concealed: Vec<ConcealedFault>,
    /// Why a person must mark this instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attention: Option<String>,
    /// The kind's raw results: an object, whose fields `test --json` prints. Kept as text, since
    /// a large class has millions of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<RawValue>>,
}

impl Performance {
    /// Absolute functionality as the weighted mean of the scores of `cases`.
    pub fn weighing(cases: Vec<Case>) -> Self {
        let scores = cases.iter().map(|case| (case.score.unwrap_or(0.0), case.weight));
        Self { absolute: Some(weighted_mean(scores)), cases, ..Self::default() }
    }

    pub fn with_detail(self, detail: &impl Serialize) -> serde_json::Result<Self> {
        Ok(Self { detail: Some(serde_json::value::to_raw_value(detail)?), ..self })
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.cases.iter().filter_map(|case| case.fault.as_ref())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub name: String,
    pub value: f64,
    /// The least that the class's benchmark for this measure may be.
    pub floor: f64,
}

/// One thing that was tried: a maze, a property, a test.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Case {
    pub name: String,
    /// Students see only its score and its `failure`.
    pub hidden: bool,
    /// 0 to 100, where a case is scored by itself.
    pub score: Option<f64>,
    /// Its share of absolute functionality, relative to the other cases.
    pub weight: f64,
    /// Achieved against target, in a line.
    pub summary: String,
    /// The kind of failure, in words that give nothing of a hidden case away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// What to try next, when marks were lost without a fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// A transcript or counterexample, laid out for a fixed-width font.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<String>,
    /// The score of each successive run, where a program learns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curve: Vec<u8>,
    /// The run most worth replaying.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ConcealedFault {
    /// The name of its [`Case`].
    pub case: String,
    pub real_name: String,
    pub fault: Fault,
}

/// Further findings, ready to show.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Table {
    pub title: String,
    pub audience: Audience,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Audience {
    Everyone,
    Instructor,
}

/// One player's row in a ranking.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Figures {
    pub score: f64,
    pub cells: Vec<String>,
}

impl Table {
    pub fn for_instructor(
        title: &str,
        columns: &[impl AsRef<str>],
        rows: Vec<Vec<String>>,
    ) -> Self {
        let columns = columns.iter().map(|column| column.as_ref().to_owned()).collect();
        Self { title: title.to_owned(), audience: Audience::Instructor, columns, rows }
    }

    /// Named rows, best first.
    pub fn ranking(
        title: &str,
        audience: Audience,
        columns: &[impl AsRef<str>],
        mut rows: Vec<(String, Figures)>,
    ) -> Self {
        rows.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        let columns = ["rank"].into_iter().chain(columns.iter().map(AsRef::as_ref));
        let row = |(name, figures): &(String, Figures)| {
            let rank = rows.partition_point(|(_, other)| other.score > figures.score) + 1;
            [&[rank.to_string(), name.clone()], &figures.cells[..]].concat()
        };
        Self {
            title: title.to_owned(),
            audience,
            columns: columns.map(str::to_owned).collect(),
            rows: rows.iter().map(row).collect(),
        }
    }
}
