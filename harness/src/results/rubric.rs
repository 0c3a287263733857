//! The part of a rubric that one exercise is marked by.

use serde::{Deserialize, Serialize};

/// One thing to judge.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    pub name: String,
    pub choose: Choose,
    /// Its points before any item is applied.
    pub start: f64,
    pub items: Vec<Item>,
}

/// How many of a criterion's items a marker applies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choose {
    #[default]
    One,
    Any,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub id: String,
    pub points: f64,
    pub text: String,
}

impl Criterion {
    /// Its items that have one of these `ids`.
    pub fn applied<'a>(&'a self, ids: &'a [String]) -> impl Iterator<Item = &'a Item> {
        self.items.iter().filter(|item| ids.contains(&item.id))
    }

    pub fn points(&self, ids: &[String]) -> f64 {
        self.applied(ids).fold(self.start, |sum, item| sum + item.points)
    }

    pub fn most(&self) -> f64 {
        let points = self.items.iter().map(|item| item.points);
        self.start
            + match self.choose {
                Choose::One => points.reduce(f64::max).unwrap_or(0.0),
                Choose::Any => points.filter(|points| *points > 0.0).sum(),
            }
    }
}
