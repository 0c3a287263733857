//! A person's name. `tests/name_tester.rs` shows what each method must do.

/// A first, middle and last name. The middle one may be empty.
pub struct Name {
    // TODO: choose the fields.
}

impl Name {
    /// Makes a name from its parts.
    pub fn new(first: &str, middle: &str, last: &str) -> Self {
        todo!("keep {first}, {middle} and {last}")
    }

    /// The parts in the order in which they are spoken.
    pub fn first_middle_last(&self) -> String {
        todo!()
    }

    /// The last name, a comma, and then the others.
    pub fn last_first_middle(&self) -> String {
        todo!()
    }

    /// The first letter of each part, in upper case.
    pub fn initials(&self) -> String {
        todo!()
    }

    /// How many characters the parts have, without spaces between them.
    pub fn length(&self) -> usize {
        todo!()
    }

    /// Whether the two are the same name, ignoring letter case.
    pub fn is_same_as(&self, _other: &Name) -> bool {
        todo!()
    }
}
