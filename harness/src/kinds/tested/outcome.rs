//! One test in its own instance, judged as `cargo test` would judge it.

use super::Settings;
use super::outline::Test;
use crate::results::Fault;
use crate::sandbox::{Halt, Host, Linked, Trace, protocol_fault};

pub const FAILED: &str = "test-failed";
pub const NOT_COMPILED: &str = "test-does-not-compile";

const KEPT_OUTPUT: usize = 4 << 10;

/// Keeps what a test prints. It answers no question, so nothing can be told to it: a pass is
/// the test returning.
pub struct Capture(Trace);

impl Host for Capture {
    fn ask(&mut self, _: u32, _: &[u8], _: &mut Vec<u8>) -> Result<(), Fault> {
        Err(protocol_fault())
    }

    fn print(&mut self, text: &[u8]) -> Result<(), Fault> {
        self.0.push(text);
        Ok(())
    }
}

pub struct TestOutcome {
    /// `None` is a pass.
    pub fault: Option<Fault>,
    /// What the test printed, or the compiler.
    pub output: String,
}

impl TestOutcome {
    pub fn not_compiled(words: &str) -> Self {
        let first = words.lines().next().unwrap_or_default();
        let message = first.split_once(": ").map_or(first, |(_, message)| message);
        let hint = "give your library every `pub` item that the test uses, with the same types";
        Self { fault: Some(Fault::new(NOT_COMPILED, message, hint)), output: words.to_owned() }
    }
}

pub fn run(
    module: &Linked<Capture>,
    settings: &Settings,
    number: usize,
    test: &Test,
) -> anyhow::Result<TestOutcome> {
    let (mut capture, mut fuel) = (Capture(Trace::keeping(KEPT_OUTPUT)), settings.fuel);
    let ended: Result<(), Halt> = module
        .instantiate(Capture(Trace::default()), settings.memory_mib << 20)
        .and_then(|mut guest| guest.call_with(&mut capture, &(number as u32), &mut fuel));
    let halt = ended.err().map(Halt::into_fault).transpose()?;
    Ok(TestOutcome { fault: judge(halt, test.should_panic.as_deref()), output: capture.0.take() })
}

/// Whether this is how `std` says that there are no threads, files or clock.
pub fn lacks_platform(message: &str) -> bool {
    message.contains("not supported on this platform")
        || message.contains("not implemented on this platform")
}

fn judge(halt: Option<Fault>, should_panic: Option<&str>) -> Option<Fault> {
    let failed = |message: String, hint: &str| Fault::new(FAILED, message, hint);
    let Some(halt) = halt else {
        let hint = "make your code panic in this case";
        return should_panic.map(|_| failed("did not panic, but should".into(), hint));
    };
    let fault = match should_panic {
        _ if halt.name == Fault::STACK_OVERFLOW => {
            let hint = "look for recursion with no base case, or a huge local array".into();
            return Some(Fault { hint, ..halt });
        }
        _ if halt.name != Fault::PANICKED || halt.is_exit() => return Some(halt),
        Some(expected) if halt.message.contains(expected) => return None,
        Some(expected) => failed(
            format!("panicked with {:?}, which lacks {expected:?}", halt.message),
            "panic with the message that the test expects",
        ),
        None if lacks_platform(&halt.message) => {
            failed(halt.message, "the sandbox has no threads, files or clock; do without them")
        }
        None => failed(halt.message, "read the test, and compare what it expects with your result"),
    };
    Some(Fault { place: halt.place, ..fault })
}
