//! A student's module as a walker.

use anyhow::anyhow;
use botmark_sdk::Move;
use botmark_sdk::wire::Sight;

use super::Settings;
use super::walk::Walker;
use crate::kinds::maze::turn_state::TurnState;
use crate::sandbox::{Guest, Halt, Linked};

pub struct Sandboxed<'a> {
    module: &'a Linked<TurnState>,
    settings: &'a Settings,
    bot: Option<Guest<TurnState>>,
    fuel: u64,
    /// By all generations.
    pub spent: u64,
}

impl<'a> Sandboxed<'a> {
    pub fn new(module: &'a Linked<TurnState>, settings: &'a Settings) -> Self {
        Self { module, settings, bot: None, fuel: 0, spent: 0 }
    }
}

impl Walker for Sandboxed<'_> {
    fn be_born(&mut self) -> Result<(), Halt> {
        // Dropped first, so that the new bot gets its warm slot in the pool.
        self.bot = None;
        self.bot =
            Some(self.module.instantiate(TurnState::default(), self.settings.memory_mib << 20)?);
        self.fuel = self.settings.fuel;
        Ok(())
    }

    fn choose(&mut self, sight: &Sight, turn_state: &mut TurnState) -> Result<Move, Halt> {
        let bot = self.bot.as_mut().ok_or_else(|| Halt::Harness(anyhow!("a turn before birth")))?;
        let before = self.fuel;
        let choice = bot.call_with(turn_state, sight, &mut self.fuel);
        self.spent += before - self.fuel;
        choice
    }
}
