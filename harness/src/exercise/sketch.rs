//! A game's picture in characters, for the terminal.

use botmark_sdk::game::Colour;
use botmark_sdk::game_guest::Shape;
use console::{Color, style};

use super::scenes::Drawing;
use crate::base::terminal::plain_line;

const COLUMNS: f32 = 76.0;
const ROWS: f32 = 24.0;

struct Grid {
    cells: Vec<Vec<(char, Colour)>>,
    /// Columns and rows to a unit of the picture.
    scale: (f32, f32),
}

impl Drawing {
    /// Lines that are safe to print. They hold the terminal's own colours only if `is_coloured`.
    pub fn sketch(&self, is_coloured: bool) -> String {
        let (width, height) = self.0.size;
        // A character is twice as tall as it is wide. A whole scale keeps a board's cells even.
        let fit = (COLUMNS / width / 2.0).min(ROWS / height);
        let down = match fit {
            1.0.. if width.max(height) >= 3.0 => fit.floor().min(2.0),
            _ => fit,
        };
        let across = (COLUMNS / width).min(4.0).floor().max(2.0 * down);
        let row = vec![(' ', Colour::Black); (width * across).clamp(1.0, COLUMNS).ceil() as usize];
        let rows = (height * down).clamp(1.0, ROWS).ceil() as usize;
        let mut grid = Grid { cells: vec![row; rows], scale: (across, down) };
        for (colour, shape) in &self.0.shapes {
            grid.draw(shape, *colour, width * height);
        }
        let paint = |&(letter, colour): &(char, Colour)| match ink(colour).1 {
            Some(ink) if is_coloured && letter != ' ' => style(letter).fg(ink).bold().to_string(),
            _ => letter.to_string(),
        };
        let line = |row: &Vec<_>| row.iter().map(paint).collect::<String>().trim_end().to_owned();
        let drawn = Vec::from_iter(grid.cells.iter().map(line)).join("\n");
        let drawn = Some(drawn.trim_matches('\n').to_owned()).filter(|drawn| !drawn.is_empty());
        let captions = self.0.captions.iter().map(|caption| plain_line(caption));
        drawn.into_iter().chain(captions).map(|text| text + "\n").collect()
    }
}

impl Grid {
    fn draw(&mut self, shape: &Shape, colour: Colour, paper: f32) {
        let (letter, (across, down)) = (ink(colour).0, self.scale);
        match *shape {
            // A background would drown what lies on it.
            Shape::Rect { width, height, .. } if width * height > paper / 4.0 => {}
            Shape::Rect { x, y, width, height } => {
                let letter =
                    if colour == Colour::White { '.' } else { letter.to_ascii_lowercase() };
                let span = |from: f32, length: f32, scale: f32, most: f32| {
                    let edge = |at: f32| (at * scale).round().clamp(0.0, most) as usize;
                    edge(from)..edge(from + length)
                };
                for row in span(y, height, down, ROWS) {
                    for column in span(x, width, across, COLUMNS) {
                        self.put(column as f32, row as f32, letter, colour);
                    }
                }
                self.put((x + width / 2.0) * across, (y + height / 2.0) * down, letter, colour);
            }
            Shape::Circle { x, y, .. } => self.put(x * across, y * down, letter, colour),
            Shape::Line { from, to } => {
                let (run, rise) = ((to.0 - from.0) * across, (to.1 - from.1) * down);
                let steps = run.abs().max(rise.abs()).clamp(1.0, 4.0 * COLUMNS).ceil();
                let stroke = if rise == 0.0 {
                    '-'
                } else if run == 0.0 {
                    '|'
                } else {
                    '·'
                };
                for part in (0..=steps as u32).map(|step| step as f32 / steps) {
                    self.put(
                        from.0 * across + run * part,
                        from.1 * down + rise * part,
                        stroke,
                        colour,
                    );
                }
            }
            Shape::Text { x, y, ref text, .. } => {
                let text = plain_line(text);
                let length = text.chars().count() as f32;
                let last = self.cells[0].len() as f32 - length;
                let first = (x * across - (length - 1.0) / 2.0).min(last).max(0.0);
                for (index, letter) in text.chars().enumerate() {
                    self.put(first + index as f32, y * down, letter, colour);
                }
            }
        }
    }

    fn put(&mut self, column: f32, row: f32, letter: char, colour: Colour) {
        let line = self.cells.get_mut(row as usize).filter(|_| row >= 0.0 && column >= 0.0);
        if let Some(cell) = line.and_then(|line| line.get_mut(column as usize)) {
            *cell = (letter, colour);
        }
    }
}

/// Black and white take the terminal's own ink, as its paper may be either.
fn ink(colour: Colour) -> (char, Option<Color>) {
    match colour {
        Colour::Black => ('#', None),
        Colour::White => ('o', None),
        Colour::Grey => (':', None),
        Colour::Red => ('R', Some(Color::Red)),
        Colour::Orange => ('O', Some(Color::Color256(208))),
        Colour::Yellow => ('Y', Some(Color::Yellow)),
        Colour::Green => ('G', Some(Color::Green)),
        Colour::Blue => ('B', Some(Color::Blue)),
        Colour::Purple => ('P', Some(Color::Magenta)),
    }
}

#[cfg(test)]
mod tests {
    use botmark_sdk::game::Picture;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_board_is_drawn_evenly_and_its_text_stays_text() {
        let mut picture = Picture::new(3.0, 2.0);
        picture.rect(0.0, 0.0, 3.0, 2.0, Colour::Blue);
        picture.circle(0.5, 0.5, 0.4, Colour::Red);
        picture.circle(1.5, 0.5, 0.4, Colour::White);
        picture.text(2.5, 1.5, 0.5, Colour::Black, 7);
        picture.caption("\u{1b}[2J");
        let sketch = Drawing::checked(picture).unwrap().sketch(false);
        assert_eq!(sketch, "  R   o\n\n          7\n\\u{1b}[2J\n");
    }

    proptest! {
        #[test]
        fn any_picture_fits_a_terminal(numbers in any::<[f32; 6]>()) {
            let [width, height, a, b, c, d] = numbers.map(f64::from);
            let mut picture = Picture::new(width.abs(), height.abs());
            picture.rect(a, b, c, d, Colour::Red);
            picture.line(a, b, c, d, Colour::Red);
            picture.text(a, b, c, Colour::Red, "x".repeat(100));
            let sketch = Drawing::checked(picture).map(|it| it.sketch(false)).unwrap_or_default();
            prop_assert!(sketch.lines().count() <= 24);
            prop_assert!(sketch.lines().all(|line| line.chars().count() <= 76));
        }
    }
}
