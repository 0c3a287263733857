//! Reading a model's labels as what a bot does at a node, and telling runs in those terms.

use std::fmt;

use crate::base::arithmetic::counted;

/// The longest run that is told in full.
const TOLD: usize = 60;

/// In the order of a bot's cycle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    Enter,
    Offer,
    Respond,
    Exit,
    Select,
}

impl Action {
    pub const ALL: [Self; 5] = [Self::Enter, Self::Offer, Self::Respond, Self::Exit, Self::Select];

    pub fn word(self) -> &'static str {
        ["enter", "offer", "respond", "exit", "select"][self as usize]
    }

    fn named(word: &str) -> Option<Self> {
        let word = if word == "response" { "respond" } else { word };
        Self::ALL.into_iter().find(|action| action.word() == word)
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    pub fn previous(self) -> Option<Self> {
        (self as usize).checked_sub(1).map(|at| Self::ALL[at])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Event {
    pub bot: i32,
    pub action: Action,
    pub node: i32,
}

impl Event {
    /// A label with one action word, one `b.<number>` and one other number, in any order.
    pub fn of(label: &str) -> Option<Self> {
        let (mut bots, mut actions, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
        let mut before = "";
        for part in label.split('.') {
            match part.parse() {
                Ok(number) if matches!(before, "b" | "bot") => bots.push(number),
                Ok(number) => nodes.push(number),
                Err(_) => actions.extend(Action::named(part)),
            }
            before = part;
        }
        match (&bots[..], &actions[..], &nodes[..]) {
            (&[bot], &[action], &[node]) => Some(Self { bot, action, node }),
            _ => None,
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb =
            ["enters", "offers at", "is answered at", "leaves", "selects"][self.action as usize];
        write!(f, "bot {} {verb} node {}", self.bot, self.node)
    }
}

/// How many bots and nodes a model is compiled with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub bots: i32,
    pub nodes: i32,
}

impl Size {
    pub const LARGEST: Self = Self { bots: 4, nodes: 3 };
    pub const CONSTANTS: [&str; 2] = ["MaxBot", "MaxNode"];

    /// Smallest first, so that the first failure is the easiest to follow.
    pub fn all() -> impl Iterator<Item = Self> {
        let row = |bots| (1..=Self::LARGEST.nodes).map(move |nodes| Self { bots, nodes });
        (1..=Self::LARGEST.bots).flat_map(row)
    }

    pub fn constants(self) -> Vec<(String, i32)> {
        Self::CONSTANTS.map(String::from).into_iter().zip([self.bots - 1, self.nodes - 1]).collect()
    }

    /// Sound models range over "the other bots", and that set being empty upsets their alphabets.
    pub fn is_marked(self) -> bool {
        self.bots > 1
    }

    /// Only if every bot can wait alone at a node of its own.
    pub fn can_deadlock(self) -> bool {
        self.bots <= self.nodes
    }

    pub fn holds(self, event: &Event) -> bool {
        (0..self.bots).contains(&event.bot) && (0..self.nodes).contains(&event.node)
    }

    pub fn events(self) -> impl Iterator<Item = Event> {
        let at = |bot, node| Action::ALL.map(|action| Event { bot, action, node });
        (0..self.nodes).flat_map(move |node| (0..self.bots).flat_map(move |bot| at(bot, node)))
    }

    /// A run at this size, one step to a line.
    pub fn tell(self, trace: &[String]) -> String {
        let skipped = trace.len().saturating_sub(TOLD);
        let mut lines = vec![format!("With {self}:")];
        if skipped > 0 {
            lines.push(format!("      ({skipped} earlier steps)"));
        }
        for (step, label) in (1..).zip(trace).skip(skipped) {
            let told =
                Event::of(label).map_or("another action".to_owned(), |event| event.to_string());
            lines.push(format!("{step:>4}  {told:<30}{label}"));
        }
        if trace.is_empty() {
            lines.push("      at the start".to_owned());
        }
        lines.join("\n")
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", counted(self.bots, "bot"), counted(self.nodes, "node"))
    }
}
