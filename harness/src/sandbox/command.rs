//! Programs with a `main`, which run once from start to exit.

use anyhow::{Context, anyhow};
use wasmtime::{Store, Trap};

use super::imports::{Allowance, State};
use super::wasi::Wasi;
use super::{Folder, Host, Linked, ModuleFailure, World};
use crate::base::timings;
use crate::results::Fault;

pub const CRASHED: &str = "crashed";

/// For return addresses and small variables: some millions of calls deep. The rest of a call's
/// frame is on the stack in the guest's own memory.
pub(super) const CALL_STACK: usize = 256 << 20;

/// A call that uses less than this of the guest's stack may not move its pointer.
const LAST_OF_STACK: u32 = 4096;

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub fuel: u64,
    /// Besides the stack.
    pub memory_mib: usize,
    /// As the program was linked.
    pub stack_mib: usize,
}

pub struct Exit<H> {
    pub host: H,
    /// The exit code, unless it was stopped.
    pub code: Result<i32, Fault>,
    pub fuel: u64,
    /// As the program left it.
    pub folder: Folder,
}

impl<H: Host + Send> Linked<H> {
    /// Runs a module from [`Sandbox::command`](super::Sandbox::command) in a fresh instance.
    pub fn run_command(&self, world: &World, host: H, budget: Budget) -> anyhow::Result<Exit<H>> {
        let thread = std::thread::Builder::new().stack_size(CALL_STACK + (2 << 20));
        timings::GUESTS.time(|| {
            std::thread::scope(|scope| {
                let running = thread.spawn_scoped(scope, || self.run_here(world, host, budget));
                let ended = running.context("cannot start a thread for the program")?.join();
                let exit = ended.map_err(|_| anyhow!("a bug in botmark; please report it"))?;
                exit.map_err(|error| ModuleFailure::of(&self.hash, error))
            })
        })
    }

    fn run_here(&self, world: &World, host: H, budget: Budget) -> wasmtime::Result<Exit<H>> {
        let ready = match &self.ready {
            Ok(ready) => ready,
            Err(fault) => {
                let folder = Folder::default();
                return Ok(Exit { host, code: Err(fault.clone()), fuel: 0, folder });
            }
        };
        let limit = (budget.memory_mib + budget.stack_mib) << 20;
        let allowance = Allowance { limit, used: 0, refused: false };
        let mut wasi = Box::new(Wasi::new(world.clone()));
        wasi.begin_call(&[], budget.fuel);
        let (inbox, reply, wasi) = (Vec::new(), Vec::new(), Some(wasi));
        let state =
            State { host, memory: None, allowance, inbox, reply, printed: 0, wasi, fault: None };
        let mut store = Store::new(ready.module().engine(), state);
        store.limiter(|state| &mut state.allowance);
        // wasmtime's own start-up code is metered too, but is not the program's to pay for.
        store.set_fuel(limit as u64 * 2)?;
        let instance = ready.instantiate(&mut store);
        store.set_fuel(budget.fuel)?;
        let mut is_stack_spent = false;
        let ended = instance.and_then(|instance| {
            store.data_mut().memory = instance.get_memory(&mut store, "memory");
            let start = instance.get_typed_func::<(), ()>(&mut store, "_start")?;
            let ended = start.call(&mut store, ());
            // The stack lies first in memory and grows down, so its pointer wraps round.
            let pointer = instance.get_global(&mut store, "__stack_pointer");
            let pointer = pointer.and_then(|pointer| pointer.get(&mut store).i32());
            let within = LAST_OF_STACK..=(budget.stack_mib << 20) as u32;
            is_stack_spent = pointer.is_some_and(|at| !within.contains(&(at as u32)));
            ended
        });

        let fuel = budget.fuel - store.get_fuel()?;
        let State { host, allowance, wasi, fault, .. } = store.into_data();
        let wasi = wasi.unwrap_or_default();
        let code = match (ended, wasi.exit_code, fault) {
            _ if allowance.refused => Err(out_of_memory(budget)),
            (Ok(()), ..) => Ok(0),
            (_, Some(code), _) => Ok(code),
            (_, _, Some(fault)) => Err(fault),
            (Err(error), ..) => Err(trapped(error.downcast::<Trap>()?, is_stack_spent)),
        };
        Ok(Exit { host, code, fuel, folder: wasi.world.folder })
    }
}

fn out_of_memory(budget: Budget) -> Fault {
    Fault::new(
        Fault::OUT_OF_MEMORY,
        format!("needed more than its {} MiB of memory", budget.memory_mib),
        "look for an array that is larger than the input needs, or a collection that keeps growing",
    )
}

fn trapped(trap: Trap, is_stack_spent: bool) -> Fault {
    let overflow = (
        Fault::STACK_OVERFLOW,
        "overflowed its stack",
        "look for recursion with no base case, or a huge local array",
    );
    let (name, message, hint) = match trap {
        Trap::OutOfFuel => (
            Fault::OUT_OF_FUEL,
            "used up its fuel, the limit on computing",
            "look for a loop that never ends, or find a faster algorithm",
        ),
        Trap::StackOverflow => overflow,
        Trap::MemoryOutOfBounds if is_stack_spent => overflow,
        Trap::MemoryOutOfBounds => (
            CRASHED,
            "used an address outside its memory",
            "look for an index out of range, or a pointer that was never set",
        ),
        Trap::IntegerDivisionByZero => {
            (CRASHED, "divided by zero", "check what stands to the right of each `/` and `%`")
        }
        Trap::IntegerOverflow | Trap::BadConversionToInteger => {
            (CRASHED, "made a number too large for its type", "use a wider type")
        }
        Trap::IndirectCallToNull | Trap::BadSignature | Trap::TableOutOfBounds => (
            CRASHED,
            "called a function through a bad pointer",
            "look for an object that was freed or overwritten, or a cast between function types",
        ),
        _ => (
            CRASHED,
            "aborted, or reached code whose behaviour is undefined",
            "look for a division by zero, or a function whose declaration and definition differ",
        ),
    };
    Fault::new(name, message, hint)
}

/// What `templates/c/runtime.c` says of a crash: a line number, a file and a message.
pub(super) fn reported(report: &[u8]) -> Fault {
    let report = String::from_utf8_lossy(&report[..report.len().min(2048)]);
    let mut parts = report.splitn(3, '\n');
    let [line, file, message] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let fault = Fault::new(CRASHED, message, "find the input that leads there, and handle it");
    match line.parse() {
        Ok(line @ 1..) if !file.starts_with('/') => fault.at(file.trim_start_matches("./"), line),
        _ => fault,
    }
}
