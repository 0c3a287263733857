//! Results for people and programs to read. Nothing here works out a mark.

pub mod closing;
pub mod command;
pub mod explanation;
pub mod outlook;
mod pages;
pub mod self_test;
pub mod similar_work;
pub mod text_table;

use std::collections::BTreeMap;

pub use pages::{INDEX, Pages, marker_page, player, similarity};

use crate::results::{MarkStatus, Student};

fn count_by_status(students: &[Student]) -> BTreeMap<MarkStatus, usize> {
    let mut counts = BTreeMap::new();
    students.iter().for_each(|student| *counts.entry(student.status).or_default() += 1);
    counts
}

/// What the class's mean is taken over: a rejected hand-in's 0 is left out.
fn marked_totals(students: &[Student]) -> impl Iterator<Item = f64> {
    let marked = students.iter().filter(|student| student.status == MarkStatus::Marked);
    marked.filter_map(|student| Some(student.total.as_ref()?.mark))
}
