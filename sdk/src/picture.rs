//! Shapes and text, which botmark draws in a page or at the terminal.

crate::message! {
    /// A drawing in units of your choice. `(0, 0)` is the top left, and later shapes lie on top.
    ///
    /// ```
    /// use botmark_sdk::game::{Colour, Picture};
    ///
    /// let mut picture = Picture::new(3.0, 1.0);
    /// picture.rect(0.0, 0.0, 3.0, 1.0, Colour::Blue);
    /// picture.circle(0.5, 0.5, 0.4, Colour::Red);
    /// picture.text(2.0, 0.5, 0.5, Colour::White, "to move");
    /// picture.caption("You are red.");
    /// ```
    #[derive(Debug, Clone, PartialEq)]
    pub struct Picture {
        #[doc(hidden)]
        pub size: (f32, f32),
        #[doc(hidden)]
        pub shapes: Vec<(Colour, Shape)>,
        #[doc(hidden)]
        pub captions: Vec<String>,
    }

    /// A picture's paper is white. At a terminal, a shape is its colour's letter.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub enum Colour {
        /// `#`
        Black,
        /// `o`
        White,
        /// `:`
        Grey,
        /// `R`
        Red,
        /// `O`
        Orange,
        /// `Y`
        Yellow,
        /// `G`
        Green,
        /// `B`
        Blue,
        /// `P`
        Purple,
    }

    #[doc(hidden)]
    #[derive(Debug, Clone, PartialEq)]
    pub enum Shape {
        Rect { x: f32, y: f32, width: f32, height: f32 },
        Circle { x: f32, y: f32, radius: f32 },
        Line { from: (f32, f32), to: (f32, f32) },
        Text { x: f32, y: f32, size: f32, text: String },
    }
}

impl Picture {
    /// Blank paper of this size.
    pub fn new(width: f64, height: f64) -> Self {
        Self { size: (width as f32, height as f32), shapes: Vec::new(), captions: Vec::new() }
    }

    /// A filled rectangle whose top left corner is `(x, y)`.
    pub fn rect(&mut self, x: f64, y: f64, width: f64, height: f64, colour: Colour) {
        let [x, y, width, height] = [x, y, width, height].map(|number| number as f32);
        self.shapes.push((colour, Shape::Rect { x, y, width, height }));
    }

    /// A filled circle whose centre is `(x, y)`.
    pub fn circle(&mut self, x: f64, y: f64, radius: f64, colour: Colour) {
        let [x, y, radius] = [x, y, radius].map(|number| number as f32);
        self.shapes.push((colour, Shape::Circle { x, y, radius }));
    }

    /// A thin line from `(x1, y1)` to `(x2, y2)`.
    pub fn line(&mut self, x1: f64, y1: f64, x2: f64, y2: f64, colour: Colour) {
        let (from, to) = ((x1 as f32, y1 as f32), (x2 as f32, y2 as f32));
        self.shapes.push((colour, Shape::Line { from, to }));
    }

    /// One line of text whose centre is `(x, y)`, and whose letters are `size` high.
    pub fn text(&mut self, x: f64, y: f64, size: f64, colour: Colour, text: impl ToString) {
        let [x, y, size] = [x, y, size].map(|number| number as f32);
        self.shapes.push((colour, Shape::Text { x, y, size, text: text.to_string() }));
    }

    /// Adds a line of text below the picture.
    pub fn caption(&mut self, text: impl ToString) {
        self.captions.push(text.to_string());
    }
}
