//! One instance of a student's module.

use std::sync::Arc;

use botmark_sdk::Message;
use wasmtime::{InstancePre, Linker, Module, OutOfMemory, Store, Trap, TypedFunc, WasmBacktrace};

use super::imports::{self, Allowance, State};
use super::wasi::{self, Wasi};
use super::{Halt, Host, ModuleFailure, World, protocol_fault};
use crate::base::timings;
use crate::results::{Calls, Fault};

const ENTRY: &str = "botmark_call";

/// Touching fresh pages is slow and takes few instructions, so memory beyond what an ordinary
/// bot starts with costs one fuel a byte.
const FREE_MEMORY: usize = 2 << 20;

/// A guest that printed this much before its fuel ran out is told that it was the printing.
const ENDLESS_OUTPUT: u64 = 1 << 20;

/// A loaded module, ready to make instances.
pub struct Linked<H: Host> {
    pub(super) ready: Result<InstancePre<State<H>>, Fault>,
    uses_wasi: bool,
    pub(super) hash: Arc<str>,
}

impl<H: Host> Linked<H> {
    pub(super) fn new(module: &Module, hash: Arc<str>) -> wasmtime::Result<Self> {
        let mut linker = Linker::new(module.engine());
        imports::define(&mut linker)?;
        let uses_wasi = wasi::define(&mut linker, module)?;
        let ready = match linker.instantiate_pre(module) {
            Ok(ready) => Ok(ready),
            Err(error) if error.is::<OutOfMemory>() => return Err(error),
            Err(_) => Err(Fault::new(
                Fault::ILLEGAL_MOVE,
                "needs a function that the sandbox does not provide",
                "remove any `extern` block, and use only `std` and the SDK",
            )),
        };
        Ok(Self { ready, uses_wasi, hash })
    }

    /// A fresh instance, with at most `memory` bytes. Nothing carries over from any other.
    pub fn instantiate(&self, host: H, memory: usize) -> Result<Guest<H>, Halt> {
        self.instantiate_in(&World::default(), host, memory)
    }

    /// [`instantiate`](Self::instantiate), with its own copy of `world` if it uses WASI.
    pub fn instantiate_in(&self, world: &World, host: H, memory: usize) -> Result<Guest<H>, Halt> {
        let ready = self.ready.as_ref().map_err(Fault::clone)?;
        let allowance = Allowance { limit: memory, used: 0, refused: false };
        let (inbox, reply) = (Vec::with_capacity(256), Vec::with_capacity(256));
        let wasi = self.uses_wasi.then(|| Box::new(Wasi::new(world.clone())));
        let state =
            State { host, memory: None, allowance, inbox, reply, printed: 0, wasi, fault: None };
        let mut store = Store::new(ready.module().engine(), state);
        store.limiter(|state| &mut state.allowance);
        // wasmtime's own start-up code, which fills memory and tables, is metered too.
        store.set_fuel(memory as u64 * 2).map_err(|error| harness(&self.hash, error))?;
        let instance = timings::INSTANCES.time(|| ready.instantiate(&mut store)).map_err(
            |error| match store.data().allowance.refused {
                true => out_of_memory(memory).into(),
                false => harness(&self.hash, error),
            },
        )?;
        store.data_mut().memory = instance.get_memory(&mut store, "memory");
        let entry = instance.get_typed_func(&mut store, ENTRY).map_err(|_| {
            let hint = "remove any `#![cfg(..)]` from the top of the file";
            Fault::new(Fault::ILLEGAL_MOVE, "the compiled code has nothing to run", hint)
        })?;
        Ok(Guest { store, entry, paid_for: FREE_MEMORY, hash: self.hash.clone() })
    }
}

pub struct Guest<H: Host> {
    store: Store<State<H>>,
    entry: TypedFunc<u32, ()>,
    paid_for: usize,
    hash: Arc<str>,
}

impl<H: Host> Guest<H> {
    pub fn host(&mut self) -> &mut H {
        &mut self.store.data_mut().host
    }

    /// Sends `request` and reads the reply, taking the cost out of `fuel`. After a halt the guest
    /// is in no fit state to be called again.
    pub fn call<R: Message>(&mut self, request: &impl Message, fuel: &mut u64) -> Result<R, Halt> {
        let state = self.store.data_mut();
        state.inbox.clear();
        state.reply.clear();
        state.allowance.refused = false;
        request.encode(&mut state.inbox);
        let length = state.inbox.len() as u32;
        if let Some(wasi) = &mut state.wasi {
            wasi.begin_call(&state.inbox, *fuel);
        }

        self.store.set_fuel(*fuel).map_err(|error| harness(&self.hash, error))?;
        let ended = timings::GUESTS.time(|| self.entry.call(&mut self.store, length));
        let used = self.store.data().allowance.used.max(self.paid_for);
        let left = self.store.get_fuel().map_err(|error| harness(&self.hash, error))?;
        if let Some(wasi) = &mut self.store.data_mut().wasi {
            wasi.end_call(left);
        }
        *fuel = left.saturating_sub((used - self.paid_for) as u64);
        self.paid_for = used;

        ended.map_err(|error| self.classify(error))?;
        Ok(R::from_bytes(&self.store.data().reply).ok_or_else(protocol_fault)?)
    }

    /// [`call`](Self::call), with `host` standing in for the guest's own until it returns.
    pub fn call_with<R: Message>(
        &mut self,
        host: &mut H,
        request: &impl Message,
        fuel: &mut u64,
    ) -> Result<R, Halt> {
        std::mem::swap(self.host(), host);
        let reply = self.call(request, fuel);
        std::mem::swap(self.host(), host);
        reply
    }

    fn classify(&mut self, error: wasmtime::Error) -> Halt {
        let frames = error.downcast_ref::<WasmBacktrace>().map_or(&[][..], |it| it.frames());
        let offsets = frames.iter().filter_map(|frame| frame.module_offset()).collect();
        let mut halt = self.cause(error);
        if let Halt::Student(fault) = &mut halt
            && !fault.is_exit()
        {
            fault.calls = Some(Box::new(Calls { module: self.hash.clone(), offsets }));
        }
        halt
    }

    fn cause(&mut self, error: wasmtime::Error) -> Halt {
        let state = self.store.data_mut();
        if let Some(fault) = state.fault.take() {
            return fault.into();
        }
        let fault = match error.downcast_ref::<Trap>() {
            None => return harness(&self.hash, error),
            Some(Trap::OutOfFuel) if state.printed > ENDLESS_OUTPUT => Fault::new(
                Fault::TOO_MUCH_OUTPUT,
                format!("ran out of fuel after printing {} MiB", state.printed >> 20),
                "look for a `println!` in a loop that never ends, or print less",
            ),
            Some(Trap::OutOfFuel) => Fault::new(
                Fault::OUT_OF_FUEL,
                "used up its fuel, the limit on computing",
                "look for a loop that never ends, or a search that is repeated when its result could be kept",
            ),
            // Safe Rust goes out of bounds only by running off its stack, which lies first in memory.
            Some(Trap::StackOverflow | Trap::MemoryOutOfBounds) => Fault::new(
                Fault::STACK_OVERFLOW,
                "overflowed its stack",
                "look for recursion with no base case (mazes have cycles), or a huge local array",
            ),
            Some(_) if state.allowance.refused => out_of_memory(state.allowance.limit),
            Some(_) => Fault::new(
                Fault::PANICKED,
                "stopped itself without a message",
                "do not call `std::process::exit` or `abort`, or replace the panic hook",
            ),
        };
        fault.into()
    }
}

fn out_of_memory(limit: usize) -> Fault {
    Fault::new(
        Fault::OUT_OF_MEMORY,
        format!("needed more than its {} MiB of memory", limit >> 20),
        "look for a collection that keeps growing, such as a search that never marks what it has seen",
    )
}

fn harness(hash: &Arc<str>, error: wasmtime::Error) -> Halt {
    Halt::Harness(ModuleFailure::of(hash, error))
}
