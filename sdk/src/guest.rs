//! The guest's side of the wasm boundary. Not for students: the harness appends the one line that
//! uses it.

#![allow(missing_docs)]

use std::cell::RefCell;
use std::fmt;
use std::sync::Once;

use crate::wire::{Ask, DealerRequest, Decision, Panic, Sight};
use crate::{Bot, Deal, Dealer, DealerVisit, Message, Move, Visit};

#[cfg(target_arch = "wasm32")]
mod host {
    // Unsafe only because these are imports. The host checks every range against guest memory,
    // and writes to none but the one given to `read`.
    #[link(wasm_import_module = "botmark")]
    unsafe extern "C" {
        pub fn read(into: *mut u8, length: usize);
        pub safe fn ask(question: u32, bytes: *const u8, length: usize) -> usize;
        pub safe fn reply(bytes: *const u8, length: usize);
        pub safe fn print(bytes: *const u8, length: usize);
        pub safe fn panic(bytes: *const u8, length: usize);
    }
}

/// Natively there is no host, and hand-built visits never call for one.
#[cfg(not(target_arch = "wasm32"))]
mod host {
    pub unsafe fn read(_: *mut u8, _: usize) {}
    pub fn ask(_: u32, _: *const u8, _: usize) -> usize {
        0
    }
    pub fn reply(_: *const u8, _: usize) {}
    pub fn print(_: *const u8, _: usize) {}
    pub fn panic(_: *const u8, _: usize) {}
}

/// Exports `$serve`, a `fn(&[u8]) -> Vec<u8>`, as the one function that the harness calls.
#[doc(hidden)]
#[macro_export]
macro_rules! __export {
    ($serve:path) => {
        const _: () = {
            #[unsafe(no_mangle)]
            extern "C" fn botmark_call(length: usize) {
                $crate::guest::answer(length, $serve);
            }
        };
    };
}

pub fn answer(length: usize, serve: fn(&[u8]) -> Vec<u8>) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| std::panic::set_hook(Box::new(report_panic)));
    let reply = serve(&read(length));
    host::reply(reply.as_ptr(), reply.len());
}

/// Puts a question to the game on the host, and gives its answer.
pub fn ask(question: u32, bytes: &[u8]) -> Vec<u8> {
    read(host::ask(question, bytes.as_ptr(), bytes.len()))
}

pub fn print(text: fmt::Arguments<'_>) {
    let text = text.to_string();
    emit(&text);
}

fn read(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    if length > 0 {
        // SAFETY: `bytes` is `length` long and nothing else refers to it.
        unsafe { host::read(bytes.as_mut_ptr(), length) };
    }
    bytes
}

fn report_panic(panic: &std::panic::PanicHookInfo<'_>) {
    let report = Panic {
        message: panic.payload_as_str().unwrap_or("a panic with no message").to_owned(),
        file: panic.location().map_or("", |place| place.file()).to_owned(),
        line: panic.location().map_or(0, |place| place.line()),
    };
    let bytes = report.to_bytes();
    host::panic(bytes.as_ptr(), bytes.len());
}

thread_local! {
    static BOT: RefCell<Option<Box<dyn Bot>>> = const { RefCell::new(None) };
    static DEALER: RefCell<Option<Box<dyn Dealer>>> = const { RefCell::new(None) };
}

// The generic functions are kept tiny, so that the rest is compiled once and not for each student.
pub fn serve_bot<B: Bot + Default + 'static>(request: &[u8]) -> Vec<u8> {
    bot_turn(request, || Box::new(B::default()))
}

pub fn serve_dealer<D: Dealer + Default + 'static>(request: &[u8]) -> Vec<u8> {
    dealer_turn(request, || Box::new(D::default()))
}

fn bot_turn(request: &[u8], make: fn() -> Box<dyn Bot>) -> Vec<u8> {
    let Some(sight) = Sight::from_bytes(request) else { return Vec::new() };
    BOT.with_borrow_mut(|bot| {
        bot.get_or_insert_with(make).choose(&mut Visit::live(sight)).to_bytes()
    })
}

fn dealer_turn(request: &[u8], make: fn() -> Box<dyn Dealer>) -> Vec<u8> {
    let Some(request) = DealerRequest::from_bytes(request) else { return Vec::new() };
    DEALER.with_borrow_mut(|dealer| {
        let dealer = dealer.get_or_insert_with(make);
        match request {
            DealerRequest::Choose { sight, standing, newborn } => {
                if newborn {
                    dealer.born(&ask(Ask::ReadNote as u32, &[]));
                }
                let choice = dealer.choose(&mut DealerVisit::new(Visit::live(sight), standing));
                let distrusts = if choice == Move::Leave { Vec::new() } else { dealer.distrusts() };
                Decision { choice, distrusts }.to_bytes()
            }
            DealerRequest::Offer(meeting) => dealer.offer(&Deal::new(meeting)).to_bytes(),
            DealerRequest::Dealt(meeting, theirs) => {
                dealer.dealt(&Deal::new(meeting), theirs);
                Vec::new()
            }
        }
    })
}

/// Under WASI it goes through stdout, to keep its place among what `write!` has left there.
#[inline(always)]
fn emit(text: &str) {
    if cfg!(target_os = "wasi") {
        use std::io::Write;
        let mut stdout = std::io::stdout().lock();
        stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).ok();
    } else {
        host::print(text.as_ptr(), text.len());
    }
}
