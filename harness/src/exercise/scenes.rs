//! A game, turn by turn, in the shapes and text that its referee drew.

use std::collections::BTreeMap;

use botmark_sdk::game::Picture;
use botmark_sdk::game_guest::Shape;
use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use super::recording::Line;

/// One game, as one audience may see it. The player knows it from a maze's by its `seats`.
#[derive(Serialize)]
pub struct GameRecording {
    /// Who sits in each.
    pub seats: Vec<String>,
    /// By seat, a classmate's program's hash, by which staff are told whose it is.
    #[serde(skip)]
    pub entries: Vec<Option<String>>,
    /// Whose eyes the pictures are seen through, in a sentence.
    pub key: String,
    pub unit: &'static str,
    pub runs: [GameRun; 1],
}

impl GameRecording {
    /// Such as `seat 0: you, seat 1: deep (house)`.
    pub fn seating(&self) -> String {
        let seats =
            self.seats.iter().enumerate().map(|(seat, name)| format!("seat {seat}: {name}"));
        Vec::from_iter(seats).join(", ")
    }

    /// `owners` go by a program's hash.
    pub fn name_classmates(&mut self, owners: &BTreeMap<String, String>) {
        for (name, entry) in self.seats.iter_mut().zip(&self.entries) {
            if let Some(owner) = entry.as_ref().and_then(|hash| owners.get(hash)) {
                name.clone_from(owner);
            }
        }
    }
}

#[derive(Serialize)]
pub struct GameRun {
    pub number: u32,
    pub title: String,
    pub result: String,
    pub frames: Vec<Scene>,
}

/// The state after one turn, and what was done in it.
#[derive(Serialize)]
pub struct Scene {
    /// `None` where a long game has more than a page can hold.
    pub picture: Option<Drawing>,
    pub lines: Vec<Line>,
}

/// A picture that holds only numbers, colours from a fixed list, and text.
#[derive(Clone)]
pub struct Drawing(pub Picture);

impl Drawing {
    /// `None` unless it has a size, and all of its numbers are finite.
    pub fn checked(picture: Picture) -> Option<Self> {
        let (width, height) = picture.size;
        let numbers = picture.shapes.iter().flat_map(|(_, shape)| parts(shape).1);
        let is_finite = numbers.chain([width, height]).all(f32::is_finite);
        (is_finite && width > 0.0 && height > 0.0).then_some(Self(picture))
    }
}

/// Its SVG element, its numbers and its text.
fn parts(shape: &Shape) -> (&'static str, [f32; 4], Option<&str>) {
    match *shape {
        Shape::Rect { x, y, width, height } => ("rect", [x, y, width, height], None),
        Shape::Circle { x, y, radius } => ("circle", [x, y, radius, 0.0], None),
        Shape::Line { from, to } => ("line", [from.0, from.1, to.0, to.1], None),
        Shape::Text { x, y, size, ref text } => ("text", [x, y, size, 0.0], Some(text)),
    }
}

impl Serialize for Drawing {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("size", &self.0.size)?;
        map.serialize_entry("shapes", &Shapes(&self.0))?;
        map.serialize_entry("captions", &self.0.captions)?;
        map.end()
    }
}

/// Each is written as a list, as a game has thousands.
struct Shapes<'a>(&'a Picture);

impl Serialize for Shapes<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut list = to.serialize_seq(None)?;
        for (colour, shape) in &self.0.shapes {
            let (element, numbers, text) = parts(shape);
            list.serialize_element(&(element, *colour as u8, numbers, text.unwrap_or_default()))?;
        }
        list.end()
    }
}
