//! A person's name, and the usual ways of writing it.

/// A first, middle and last name. The middle one may be empty.
pub struct Name {
    first: String,
    middle: String,
    last: String,
}

impl Name {
    /// Makes a name from its parts.
    pub fn new(first: &str, middle: &str, last: &str) -> Self {
        Self { first: first.to_owned(), middle: middle.to_owned(), last: last.to_owned() }
    }

    /// The parts in the order in which they are spoken.
    pub fn first_middle_last(&self) -> String {
        format!("{} {}", self.given_names(), self.last)
    }

    /// The last name, a comma, and then the others.
    pub fn last_first_middle(&self) -> String {
        format!("{}, {}", self.last, self.given_names())
    }

    /// The first letter of each part, in upper case.
    pub fn initials(&self) -> String {
        let letters: String = self.parts().iter().filter_map(|part| part.chars().next()).collect();
        letters.to_uppercase()
    }

    /// How many characters the parts have, without spaces between them.
    pub fn length(&self) -> usize {
        self.parts().iter().map(|part| part.chars().count()).sum()
    }

    /// Whether the two are the same name, ignoring letter case.
    pub fn is_same_as(&self, other: &Name) -> bool {
        self.parts().map(str::to_lowercase) == other.parts().map(str::to_lowercase)
    }

    /// All three, even an empty middle name.
    fn parts(&self) -> [&str; 3] {
        [&self.first, &self.middle, &self.last]
    }

    /// Everything but the last name, with no space left over.
    fn given_names(&self) -> String {
        format!("{} {}", self.first, self.middle).trim_end().to_owned()
    }
}
