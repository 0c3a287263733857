//! Who beat whom in a contest, as tables for staff.

use crate::exercise::{Record, Standings};
use crate::results::Table;

/// The class's table is a square, so it holds only the leaders.
const LEADERS: usize = 16;

/// The leaders against each other. `names` are of the field, and then of the house.
pub fn of_leaders(standings: &Standings, names: &[String]) -> Option<Table> {
    let figures = standings.students.iter().chain(standings.house.iter().map(|(_, it)| it));
    let scores = Vec::from_iter(figures.map(|it| it.score));
    let mut leaders = Vec::from_iter(0..standings.records.len());
    leaders.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    leaders.truncate(LEADERS);
    let row = |(rank, &player): (usize, &usize)| {
        let cell = |other| match standings.records[player].get(other) {
            Some(Record { won, drawn, lost }) => format!("{won}\u{2011}{drawn}\u{2011}{lost}"),
            None => String::new(),
        };
        let head = [(rank + 1).to_string(), names[player].clone()];
        head.into_iter().chain(leaders.iter().map(cell)).collect()
    };
    let ranks = (1..=leaders.len()).map(|rank| format!("v\u{a0}{rank}"));
    let columns = Vec::from_iter(["no.", "bot"].map(str::to_owned).into_iter().chain(ranks));
    let title = match names.len() > LEADERS {
        true => format!(
            "Head to head of the first {LEADERS}: won, drawn, lost. Each student's page has all of theirs"
        ),
        false => "Head to head: won, drawn, lost".to_owned(),
    };
    let rows = leaders.iter().enumerate().map(row).collect();
    (!leaders.is_empty()).then(|| Table::for_instructor(&title, &columns, rows))
}

/// The player at `place` against each that it met.
pub fn of_player(standings: &Standings, names: &[String], place: usize) -> Option<Table> {
    let row = |(&other, record): (&usize, &Record)| {
        let counts = [record.won, record.drawn, record.lost].map(|count| count.to_string());
        [std::slice::from_ref(&names[other]), &counts].concat()
    };
    let mut rows = Vec::from_iter(standings.records.get(place)?.iter().map(row));
    rows.sort();
    Some(Table::for_instructor("Head to head", &["opponent", "won", "drawn", "lost"], rows))
}
