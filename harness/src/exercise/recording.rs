//! Runs in a maze, frame by frame, in the terms that the player draws.

use serde::Serialize;

/// How much of a message is shown.
const PREVIEW: usize = 32;

#[derive(Clone, Serialize)]
pub struct Recording {
    /// The maze as SVG, with a `data-node` group for each node.
    pub picture: String,
    /// The nodes' names.
    pub nodes: Vec<String>,
    /// The id by which bots knew each node, since their output speaks in ids.
    pub ids: Vec<u32>,
    /// Empty where one bot is alone.
    pub families: Vec<Side>,
    /// What a frame is: a move, a tick.
    pub unit: &'static str,
    pub runs: Vec<Run>,
}

/// A family in a shared maze.
#[derive(Clone, Serialize)]
pub struct Side {
    pub name: String,
    pub role: Role,
    /// A classmate's program's hash, by which staff are told whose it is.
    #[serde(skip)]
    pub entry: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Watched,
    House,
    Classmate,
    /// A classmate's, whose bots and total have been taken out.
    Withheld,
}

#[derive(Clone, Serialize)]
pub struct Run {
    pub number: u32,
    pub title: String,
    /// Achieved against target.
    pub result: String,
    /// The optimal route, as nodes with the level at each.
    pub best: Vec<(usize, u8)>,
    /// What earlier runs left at the nodes.
    pub messages: Vec<Message>,
    pub frames: Vec<Frame>,
}

/// The whole state after one move or tick, so that the player can jump to any.
#[derive(Clone, Default, Serialize)]
pub struct Frame {
    pub bots: Vec<Token>,
    /// By family.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub totals: Vec<u32>,
    /// The two bots of each deal that was made.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deals: Vec<[usize; 2]>,
    /// Ticks left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub countdown: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrote: Option<Message>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Line>,
}

/// A bot in the maze. It is written as a list, as a heat has thousands.
#[derive(Clone, Copy, Serialize)]
#[serde(into = "(usize, usize, usize, u8, Deed)")]
pub struct Token {
    pub bot: usize,
    pub family: usize,
    pub node: usize,
    pub level: u8,
    pub deed: Deed,
}

/// The last thing that a bot did in a frame.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Deed {
    Walks,
    Waits,
    Born,
    Cooperates,
    Defects,
    Leaves,
    Dies,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Message {
    pub node: usize,
    pub bytes: usize,
    /// Its first bytes.
    pub start: Vec<u8>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Line {
    Event(String),
    Printed(String),
    Fault(String),
}

impl From<Token> for (usize, usize, usize, u8, Deed) {
    fn from(Token { bot, family, node, level, deed }: Token) -> Self {
        (bot, family, node, level, deed)
    }
}

impl Message {
    pub fn new(node: usize, message: &[u8]) -> Self {
        Self { node, bytes: message.len(), start: message[..message.len().min(PREVIEW)].to_vec() }
    }
}

impl Line {
    pub fn text(&self) -> &str {
        let (Self::Event(text) | Self::Printed(text) | Self::Fault(text)) = self;
        text
    }
}

impl Recording {
    /// What a student may see, if that is less than all of it. Each field is named, so that a new
    /// one cannot be shown unawares.
    pub fn without_classmates(&self) -> Option<Self> {
        let is_classmate = |family: usize| self.families[family].role == Role::Classmate;
        let side = |side: &Side| Side {
            name: side.name.clone(),
            role: if side.role == Role::Classmate { Role::Withheld } else { side.role },
            entry: None,
        };
        let total = |(family, total): (usize, &u32)| if is_classmate(family) { 0 } else { *total };
        let deals = |frame: &Frame| {
            let is_seen = |bot: &usize| {
                frame.bots.iter().any(|token| token.bot == *bot && !is_classmate(token.family))
            };
            frame.deals.iter().filter(|pair| pair.iter().all(is_seen)).copied().collect()
        };
        let frame = |frame: &Frame| Frame {
            bots: frame.bots.iter().filter(|token| !is_classmate(token.family)).copied().collect(),
            totals: frame.totals.iter().enumerate().map(total).collect(),
            deals: deals(frame),
            countdown: frame.countdown,
            wrote: frame.wrote.clone(),
            lines: frame.lines.clone(),
        };
        let run = |run: &Run| Run {
            number: run.number,
            title: run.title.clone(),
            result: run.result.clone(),
            best: run.best.clone(),
            messages: run.messages.clone(),
            frames: run.frames.iter().map(frame).collect(),
        };
        (0..self.families.len()).any(is_classmate).then(|| Self {
            picture: self.picture.clone(),
            nodes: self.nodes.clone(),
            ids: self.ids.clone(),
            families: self.families.iter().map(side).collect(),
            unit: self.unit,
            runs: self.runs.iter().map(run).collect(),
        })
    }
}
