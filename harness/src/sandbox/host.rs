//! What the sandbox asks of a game.

use crate::results::Fault;

/// How many guests one thread may hold at once.
pub const GUESTS_PER_THREAD: usize = 160;

/// The game's side of a running guest.
pub trait Host: 'static {
    /// Answers `botmark_sdk::guest::ask`. A fault ends the call.
    fn ask(&mut self, question: u32, bytes: &[u8], answer: &mut Vec<u8>) -> Result<(), Fault>;

    /// Receives what the guest prints, which need not be UTF-8.
    fn print(&mut self, text: &[u8]) -> Result<(), Fault>;

    /// Receives what a WASI guest writes to stderr.
    fn print_error(&mut self, text: &[u8]) -> Result<(), Fault> {
        self.print(text)
    }

    /// Gives the next part of a WASI guest's stdin, when it has read the last. Nothing is the end.
    fn input(&mut self, _into: &mut Vec<u8>) -> Result<(), Fault> {
        Ok(())
    }
}

/// The fault of a guest that speaks out of turn, which the SDK's public items never do.
pub fn protocol_fault() -> Fault {
    Fault::new(
        Fault::ILLEGAL_MOVE,
        "sent the harness something that is not part of this exercise",
        "use only the documented parts of the SDK",
    )
}
