//! A student's module as a broker. Each schedule gets a fresh instance, so that not even a static
//! or a hash map's order carries over.

use botmark_sdk::executor::{Order, Step};

use super::Settings;
use super::log::Log;
use super::scenario::Scenario;
use super::schedule::{Node, Schedule};
use super::search::Stage;
use super::strategy::Strategy;
use crate::exercise::{Program, Runner};
use crate::results::Fault;
use crate::sandbox::{Guest, Halt, Host, Linked, Trace, protocol_fault};

const TRACE_BYTES: usize = 64 << 10;

pub struct Sandboxed<'a> {
    module: Linked<Listener>,
    settings: &'a Settings,
}

struct Listener(Trace);

struct Instance<'a> {
    stage: &'a Sandboxed<'a>,
    /// Made at the first step, where a failure to start is logged like any other.
    guest: Option<Guest<Listener>>,
    watched: bool,
    fuel: u64,
}

impl<'a> Sandboxed<'a> {
    pub fn new(runner: &Runner, program: &Program, settings: &'a Settings) -> anyhow::Result<Self> {
        Ok(Self { module: runner.sandbox.compile(&program.code)?.link()?, settings })
    }
}

impl Stage for Sandboxed<'_> {
    fn play(
        &mut self,
        scenario: &Scenario,
        strategy: &mut dyn Strategy,
        watched: bool,
    ) -> anyhow::Result<(Log, u64)> {
        let Settings { fuel, spurious_wakeups, .. } = *self.settings;
        let mut node = Instance { stage: self, guest: None, watched, fuel };
        let log = Schedule::play(scenario, &mut node, strategy, spurious_wakeups)?;
        Ok((log, fuel - node.fuel))
    }
}

impl Node for Instance<'_> {
    fn step(&mut self, task: u8, order: Order) -> Result<Step, Halt> {
        let guest = match &mut self.guest {
            Some(guest) => guest,
            none => {
                let listener = Listener(Trace::keeping(if self.watched { TRACE_BYTES } else { 0 }));
                let memory = self.stage.settings.memory_mib << 20;
                none.insert(self.stage.module.instantiate(listener, memory)?)
            }
        };
        guest.call(&(task, order), &mut self.fuel)
    }

    fn printed(&mut self) -> String {
        let watched = self.guest.as_mut().filter(|_| self.watched);
        watched.map(|guest| guest.host().0.take()).unwrap_or_default()
    }
}

impl Host for Listener {
    fn ask(&mut self, _: u32, _: &[u8], _: &mut Vec<u8>) -> Result<(), Fault> {
        Err(protocol_fault())
    }

    fn print(&mut self, text: &[u8]) -> Result<(), Fault> {
        self.0.push(text);
        Ok(())
    }
}
