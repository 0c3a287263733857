//! What `main` or a test may return. Not for students: the harness appends the lines that use it.

use std::convert::Infallible;
use std::fmt::Debug;
use std::process::ExitCode;

/// Stands in for `Termination`, which writes an error to a stderr that the sandbox lacks.
pub trait Ending {
    /// Panics on failure, so that only success returns to the harness.
    #[track_caller]
    fn insist(self);
}

impl Ending for () {
    fn insist(self) {}
}

impl Ending for Infallible {
    fn insist(self) {}
}

impl Ending for ExitCode {
    fn insist(self) {
        assert!(self == Self::SUCCESS, "returned a failing exit code");
    }
}

impl<T: Ending, E: Debug> Ending for Result<T, E> {
    fn insist(self) {
        match self {
            Ok(value) => value.insist(),
            Err(error) => panic!("returned Err({error:?})"),
        }
    }
}
