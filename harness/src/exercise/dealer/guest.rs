//! A student's module as a family: an instance for each member, and one tank of fuel for all.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use botmark_sdk::wire::{DealerRequest, Decision, Meeting, Sight, Standing};
use botmark_sdk::{BotId, Message, Offer};

use super::family::Family;
use super::settings::Settings;
use crate::exercise::desk::Desk;
use crate::fault::Halt;
use crate::sandbox::{Guest, Linked};

/// What a fresh instance costs the host.
const FUEL_PER_BIRTH: u64 = 100_000;

pub struct Sandboxed {
    module: Arc<Linked<Desk>>,
    members: BTreeMap<BotId, Guest<Desk>>,
    memory: usize,
    fuel: u64,
}

impl Sandboxed {
    pub fn new(module: Arc<Linked<Desk>>, settings: &Settings) -> Self {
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
        desk: &mut Desk,
    ) -> Result<R, Halt> {
        let member = match self.members.entry(bot) {
            Entry::Occupied(member) => member.into_mut(),
            Entry::Vacant(place) => {
                self.fuel = self.fuel.saturating_sub(FUEL_PER_BIRTH);
                place.insert(self.module.instantiate(Desk::default(), self.memory)?)
            }
        };
        member.call_with(desk, request, &mut self.fuel)
    }
}

impl Family for Sandboxed {
    fn choose(
        &mut self,
        sight: Sight,
        standing: Standing,
        newborn: bool,
        desk: &mut Desk,
    ) -> Result<Decision, Halt> {
        self.call(standing.id, &DealerRequest::Choose { sight, standing, newborn }, desk)
    }

    fn offer(&mut self, bot: BotId, meeting: Meeting, desk: &mut Desk) -> Result<Offer, Halt> {
        self.call(bot, &DealerRequest::Offer(meeting), desk)
    }

    fn dealt(
        &mut self,
        bot: BotId,
        meeting: Meeting,
        theirs: Offer,
        desk: &mut Desk,
    ) -> Result<(), Halt> {
        self.call(bot, &DealerRequest::Dealt(meeting, theirs), desk)
    }

    fn forget(&mut self, bot: BotId) {
        self.members.remove(&bot);
    }
}
