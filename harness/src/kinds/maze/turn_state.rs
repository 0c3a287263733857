//! What a bot can reach during one turn, besides choosing its move.

use botmark_sdk::wire::{Ask, Standing};

use crate::results::Fault;
use crate::sandbox::{Host, Trace, protocol_fault};

pub const MESSAGE_TOO_LONG: &str = "message-too-long";

#[derive(Debug, Default)]
pub struct TurnState {
    /// The node's message, as on arrival.
    pub message: Vec<u8>,
    pub message_limit: usize,
    pub written: Option<Vec<u8>>,
    /// Whether the bot has asked for the node's message.
    pub was_read: bool,
    /// A child's note from its parent.
    pub note: Vec<u8>,
    /// Present where bots may spawn.
    pub spawning: Option<Spawning>,
    pub trace: Trace,
}

#[derive(Debug)]
pub struct Spawning {
    pub standing: Standing,
    /// What the parent has left.
    pub level: u8,
    /// Each child's share and note.
    pub children: Vec<(u8, Vec<u8>)>,
}

impl TurnState {
    pub fn write(&mut self, message: &[u8]) -> Result<(), Fault> {
        if message.len() > self.message_limit {
            return Err(Fault::new(
                MESSAGE_TOO_LONG,
                format!(
                    "left a message of {} bytes; the limit is {}",
                    message.len(),
                    self.message_limit
                ),
                "keep one record per node instead of a history, and use small number types",
            ));
        }
        message.clone_into(self.written.get_or_insert_default());
        Ok(())
    }

    /// A spawn that the rules refuse changes nothing.
    pub fn spawn(&mut self, share: u8, note: &[u8]) {
        if let Some(spawning) = &mut self.spawning
            && let Ok(kept) = spawning.standing.spawn(spawning.level, share, note.len())
        {
            spawning.level = kept;
            spawning.children.push((share, note.to_vec()));
        }
    }

    /// Ends the turn, and gives the message that the node now holds.
    pub fn take_message(&mut self) -> Vec<u8> {
        let on_arrival = std::mem::take(&mut self.message);
        self.written.take().unwrap_or(on_arrival)
    }
}

impl Host for TurnState {
    fn ask(&mut self, question: u32, bytes: &[u8], answer: &mut Vec<u8>) -> Result<(), Fault> {
        let is = |ask: Ask| question == ask as u32;
        match bytes {
            _ if is(Ask::ReadMessage) => {
                self.was_read = true;
                answer.extend_from_slice(&self.message);
            }
            _ if is(Ask::ReadNote) => answer.extend_from_slice(&self.note),
            _ if is(Ask::WriteMessage) => self.write(bytes)?,
            [share, note @ ..] if is(Ask::Spawn) => self.spawn(*share, note),
            _ => return Err(protocol_fault()),
        }
        Ok(())
    }

    fn print(&mut self, text: &[u8]) -> Result<(), Fault> {
        self.trace.push(text);
        Ok(())
    }
}
