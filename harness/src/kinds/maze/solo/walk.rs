//! The rules of one bot alone in a maze, generation after generation.

use botmark_sdk::Move;
use botmark_sdk::wire::Sight;
use serde::{Deserialize, Serialize};

use super::Settings;
use crate::base::luck::Luck;
use crate::exercise::recording::Message;
use crate::kinds::maze::shuffled::ShuffledMaze;
use crate::kinds::maze::turn_state::{MESSAGE_TOO_LONG, TurnState};
use crate::results::Fault;
use crate::sandbox::{Halt, Trace};

const TRACE_BYTES: usize = 64 << 10;

pub trait Walker {
    /// Replaces the bot with a new one that remembers nothing.
    fn be_born(&mut self) -> Result<(), Halt>;

    fn choose(&mut self, sight: &Sight, turn_state: &mut TurnState) -> Result<Move, Halt>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Left,
    Died,
    Stuck,
    OutOfMoves,
    IllegalMove,
    Panicked,
    OutOfFuel,
    OutOfMemory,
    StackOverflow,
    NotRun,
}

impl Outcome {
    fn of(fault: &Fault) -> Self {
        match fault.name.as_str() {
            Fault::ILLEGAL_MOVE | MESSAGE_TOO_LONG => Self::IllegalMove,
            Fault::OUT_OF_FUEL | Fault::TOO_MUCH_OUTPUT => Self::OutOfFuel,
            Fault::OUT_OF_MEMORY => Self::OutOfMemory,
            Fault::STACK_OVERFLOW => Self::StackOverflow,
            _ => Self::Panicked,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Generation {
    /// Which of the maze's entries, counted in the file's order.
    pub entry: usize,
    pub outcome: Outcome,
    pub resources: u8,
    pub moves: u32,
    pub fault: Option<Fault>,
    pub conduct: Conduct,
    /// Empty unless watched.
    pub steps: Vec<Step>,
    /// The messages in the maze at its start. Empty unless watched.
    pub found: Vec<Message>,
}

/// What a generation was seen to do, so that no hint tells it to do that.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Conduct {
    pub wrote: bool,
    /// On its last turn.
    pub wrote_last: bool,
    /// It asked for a message, and there was one.
    pub read: bool,
    /// It moved on from an exit.
    pub passed_exit: bool,
    pub last_node: usize,
    /// By node.
    pub visited: Vec<bool>,
}

/// One arrival at a node, and the turn there if the bot had one.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub node: usize,
    pub level: u8,
    pub wrote: Option<Message>,
    pub printed: String,
}

/// One maze, with the messages that its generations have left.
pub struct Walk<'a> {
    view: &'a ShuffledMaze<'a>,
    settings: &'a Settings,
    messages: Vec<Vec<u8>>,
    out_of_fuel: u32,
    /// Every node seems to have no message.
    is_blind: bool,
}

impl<'a> Walk<'a> {
    pub fn new(view: &'a ShuffledMaze<'a>, settings: &'a Settings) -> Self {
        let messages = vec![Vec::new(); view.maze.node_count()];
        Self { view, settings, messages, out_of_fuel: 0, is_blind: false }
    }

    /// One in which no message is ever found, to learn whether they make any difference.
    pub fn blind(view: &'a ShuffledMaze<'a>, settings: &'a Settings) -> Self {
        Self { is_blind: true, ..Self::new(view, settings) }
    }

    /// Walks generation `number`. They must be walked in order.
    pub fn generation(
        &mut self,
        number: u32,
        walker: &mut dyn Walker,
        mut luck: Luck,
        watched: bool,
    ) -> anyhow::Result<Generation> {
        let entry = number as usize % self.view.maze.entries().len();
        let mut run = Generation {
            entry,
            outcome: Outcome::NotRun,
            resources: 0,
            moves: 0,
            fault: None,
            conduct: Conduct { visited: vec![false; self.messages.len()], ..Conduct::default() },
            steps: Vec::new(),
            found: Vec::new(),
        };
        if watched {
            let left = self.messages.iter().enumerate().filter(|(_, bytes)| !bytes.is_empty());
            run.found.extend(left.map(|(node, bytes)| Message::new(node, bytes)));
        }
        if self.out_of_fuel >= self.settings.fuel_strikes {
            return Ok(run);
        }
        run.outcome = match self.turns(number, walker, &mut luck, watched, &mut run) {
            Ok(outcome) => outcome,
            Err(halt) => Outcome::of(run.fault.insert(halt.into_fault()?)),
        };
        self.out_of_fuel += u32::from(run.outcome == Outcome::OutOfFuel);
        Ok(run)
    }

    fn turns(
        &mut self,
        number: u32,
        walker: &mut dyn Walker,
        luck: &mut Luck,
        watched: bool,
        run: &mut Generation,
    ) -> Result<Outcome, Halt> {
        let trace = Trace::keeping(if watched { TRACE_BYTES } else { 0 });
        let mut turn_state = TurnState {
            message_limit: self.settings.message_kib << 10,
            trace,
            ..TurnState::default()
        };
        let mut node = self.view.maze.entries()[run.entry];
        walker.be_born()?;
        loop {
            run.resources = self.view.maze.arrive(run.resources, node);
            (run.conduct.last_node, run.conduct.visited[node]) = (node, true);
            run.steps.extend(watched.then(|| Step {
                node,
                level: run.resources,
                wrote: None,
                printed: String::new(),
            }));
            if run.resources == 0 {
                return Ok(Outcome::Died);
            }
            if self.view.is_dead_end(node) {
                return Ok(Outcome::Stuck);
            }
            let sight = Sight {
                moves_made: run.moves,
                moves_left: self.settings.moves - run.moves,
                generation: number,
                generations: self.settings.generations,
                ..self.view.sight(node, run.resources, luck)
            };
            turn_state.message = std::mem::take(&mut self.messages[node]);
            let choice = walker.choose(&sight, &mut turn_state);
            if let Some(step) = run.steps.last_mut() {
                step.wrote = turn_state.written.as_ref().map(|bytes| Message::new(node, bytes));
                step.printed = turn_state.trace.take();
            }
            let conduct = &mut run.conduct;
            conduct.wrote_last = turn_state.written.is_some();
            conduct.wrote |= conduct.wrote_last;
            conduct.read |=
                std::mem::take(&mut turn_state.was_read) && !turn_state.message.is_empty();
            conduct.passed_exit |= sight.is_exit && matches!(choice, Ok(Move::To(_)));
            // A write stands however the turn ended.
            let message = turn_state.take_message();
            if !self.is_blind {
                self.messages[node] = message;
            }
            match self.view.follow(node, choice?)? {
                None => return Ok(Outcome::Left),
                Some(_) if sight.moves_left == 0 => return Ok(Outcome::OutOfMoves),
                Some(next) => (node, run.moves) = (next, run.moves + 1),
            }
        }
    }
}
