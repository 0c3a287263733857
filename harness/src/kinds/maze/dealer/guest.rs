//! A student's module as a family: an instance for each member, and one tank of fuel for all.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use botmark_sdk::wire::{DealerRequest, Decision, Meeting, Sight, Standing};
use botmark_sdk::{BotId, Message, Offer};

use super::family::Family;
use super::settings::Settings;
use crate::kinds::maze::turn_state::TurnState;
use crate::sandbox::{Guest, Halt, Linked};

/// What a fresh instance costs the host.
const FUEL_PER_BIRTH: u64 = 100_000;

pub struct Sandboxed {
    module: Arc<Linked<TurnState>>,
    members: BTreeMap<BotId, Guest<TurnState>>,
    memory: usize,
    fuel: u64,
}

impl Sandboxed {
    pub fn new(module: Arc<Linked<TurnState>>, settings: &Settings) -> Self {
        Self {
            module,
            members: BTreeMap::new(),
            memory: settings.memory_mib << 20,
            fuel: settings.fuel,
        }
    }

    fn call<R: Message>(
        &mut self,
        bot: BotId,
        request: &DealerRequest,
        turn_state: &mut TurnState,
    ) -> Result<R, Halt> {
        let member = match self.members.entry(bot) {
            Entry::Occupied(member) => member.into_mut(),
            Entry::Vacant(place) => {
                self.fuel = self.fuel.saturating_sub(FUEL_PER_BIRTH);
                place.insert(self.module.instantiate(TurnState::default(), self.memory)?)
            }
        };
        member.call_with(turn_state, request, &mut self.fuel)
    }
}

impl Family for Sandboxed {
    fn choose(
        &mut self,
        sight: Sight,
        standing: Standing,
        newborn: bool,
        turn_state: &mut TurnState,
    ) -> Result<Decision, Halt> {
        self.call(standing.id, &DealerRequest::Choose { sight, standing, newborn }, turn_state)
    }

    fn offer(
        &mut self,
        bot: BotId,
        meeting: Meeting,
        turn_state: &mut TurnState,
    ) -> Result<Offer, Halt> {
        self.call(bot, &DealerRequest::Offer(meeting), turn_state)
    }

    fn dealt(
        &mut self,
        bot: BotId,
        meeting: Meeting,
        theirs: Offer,
        turn_state: &mut TurnState,
    ) -> Result<(), Halt> {
        self.call(bot, &DealerRequest::Dealt(meeting, theirs), turn_state)
    }

    fn forget(&mut self, bot: BotId) {
        self.members.remove(&bot);
    }
}
