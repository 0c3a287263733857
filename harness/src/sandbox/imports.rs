//! The functions of ours that a guest may import, and the state behind them.

use botmark_sdk::Message;
use botmark_sdk::wire::Panic;
use wasmtime::{Caller, Linker, Memory, ResourceLimiter, Trap, format_err};

use super::wasi::Wasi;
use super::{Host, protocol_fault};
use crate::results::Fault;

/// The host's work is charged as fuel, at about what it costs in time.
pub const FUEL_PER_CALL: u64 = 200;
pub const BYTES_PER_FUEL: u64 = 4;
/// Asking what is left moves no bytes, and a search asks often.
const FUEL_PER_READING: u64 = 50;

const PANIC_CHARACTERS: usize = 2000;

pub struct State<H> {
    pub host: H,
    pub memory: Option<Memory>,
    pub allowance: Allowance,
    /// What the guest's next `read` gets: the request, or the answer to its question.
    pub inbox: Vec<u8>,
    pub reply: Vec<u8>,
    pub printed: u64,
    /// `None` unless the module imports from WASI.
    pub wasi: Option<Box<Wasi>>,
    /// Why an import ended the call.
    pub fault: Option<Fault>,
}

/// The memory limit. A refused allocation traps with no message, so the refusal is noted here.
pub struct Allowance {
    pub limit: usize,
    pub used: usize,
    pub refused: bool,
}

impl ResourceLimiter for Allowance {
    fn memory_growing(
        &mut self,
        _: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.refused = desired > self.limit;
        if !self.refused {
            self.used = desired;
        }
        Ok(!self.refused)
    }

    /// The machine could not give what the limit allows: not the student's doing.
    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        if self.refused { Ok(()) } else { Err(error) }
    }

    fn table_growing(
        &mut self,
        current: usize,
        _: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(current == 0)
    }
}

pub fn define<H: Host>(linker: &mut Linker<State<H>>) -> wasmtime::Result<()> {
    linker.func_wrap("botmark", "read", |caller: Caller<'_, State<H>>, at: u32, length: u32| {
        serve(caller, at, length, |state, into| {
            if into.len() != state.inbox.len() {
                return Err(protocol_fault());
            }
            into.copy_from_slice(&state.inbox);
            Ok(())
        })
    })?;
    linker.func_wrap(
        "botmark",
        "ask",
        |caller: Caller<'_, State<H>>, question: u32, at: u32, length: u32| {
            serve(caller, at, length, |state, bytes| {
                state.inbox.clear();
                state.host.ask(question, bytes, &mut state.inbox)?;
                Ok(state.inbox.len() as u32)
            })
        },
    )?;
    linker.func_wrap(
        "botmark",
        "reply",
        |caller: Caller<'_, State<H>>, at: u32, length: u32| {
            serve(caller, at, length, |state, bytes| {
                state.reply.clear();
                state.reply.extend_from_slice(bytes);
                Ok(())
            })
        },
    )?;
    linker.func_wrap(
        "botmark",
        "print",
        |caller: Caller<'_, State<H>>, at: u32, length: u32| {
            serve(caller, at, length, |state, text| {
                state.printed += text.len() as u64;
                state.host.print(text)
            })
        },
    )?;
    linker.func_wrap(
        "botmark",
        "panic",
        |caller: Caller<'_, State<H>>, at: u32, length: u32| {
            serve(caller, at, length, |_, bytes| {
                Err::<(), _>(Panic::from_bytes(bytes).map_or_else(protocol_fault, panicked))
            })
        },
    )?;
    linker.func_wrap("botmark", "fuel", |mut caller: Caller<'_, State<H>>| {
        let left = caller.get_fuel()?.saturating_sub(FUEL_PER_READING);
        caller.set_fuel(left).map(|()| left)
    })?;
    linker.func_wrap(
        "botmark",
        "crash",
        |caller: Caller<'_, State<H>>, at: u32, length: u32| {
            serve(caller, at, length, |_, report| Err::<(), _>(super::command::reported(report)))
        },
    )?;
    Ok(())
}

/// Charges for a host call, and runs `work` on the guest's bytes if they are in bounds.
fn serve<H: Host, T>(
    mut caller: Caller<'_, State<H>>,
    at: u32,
    length: u32,
    work: impl FnOnce(&mut State<H>, &mut [u8]) -> Result<T, Fault>,
) -> wasmtime::Result<T> {
    let fuel = caller.get_fuel()?.checked_sub(FUEL_PER_CALL + u64::from(length) / BYTES_PER_FUEL);
    caller.set_fuel(fuel.unwrap_or(0))?;
    fuel.ok_or(Trap::OutOfFuel)?;
    let memory = caller.data().memory.ok_or(Trap::MemoryOutOfBounds)?;
    let (bytes, state) = memory.data_and_store_mut(&mut caller);
    let bytes = bytes.get_mut(at as usize..).and_then(|rest| rest.get_mut(..length as usize));
    bytes.ok_or_else(protocol_fault).and_then(|bytes| work(state, bytes)).map_err(|fault| {
        state.fault = Some(fault);
        format_err!("the guest was stopped")
    })
}

fn panicked(panic: Panic) -> Fault {
    let clip = |text: &str| text.chars().take(PANIC_CHARACTERS).collect::<String>();
    let hint = super::panics::hint(&panic.message);
    Fault::new(Fault::PANICKED, clip(&panic.message), hint)
        .at(clip(&panic.file), panic.line as usize)
}
