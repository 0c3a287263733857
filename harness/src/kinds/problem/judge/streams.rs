//! A program's standard input, output and error.

use std::io::Read;

use super::dialogue::Seat;
use crate::kinds::problem::package::{PIECE, Reader};
use crate::results::Fault;
use crate::sandbox::{Host, protocol_fault};

/// The end of stderr is kept, since that is where a panic's message is.
const KEPT_ERRORS: usize = 4096;

pub enum Source {
    File(Reader),
    Held(Vec<u8>),
    /// Another program, which also takes the output.
    Partner(Seat),
}

pub struct Streams {
    source: Source,
    output_mib: usize,
    printed: usize,
    pub output: Vec<u8>,
    errors: Vec<u8>,
    /// Why the input could not be read, which is not the program's doing.
    pub trouble: Option<std::io::Error>,
}

impl Streams {
    pub fn new(source: Source, output_mib: usize) -> Self {
        let (output, errors) = Default::default();
        Self { source, output_mib, printed: 0, output, errors, trouble: None }
    }

    pub fn errors(&self) -> String {
        let start = self.errors.len().saturating_sub(KEPT_ERRORS);
        String::from_utf8_lossy(&self.errors[start..]).into_owned()
    }
}

impl Host for Streams {
    fn ask(&mut self, _: u32, _: &[u8], _: &mut Vec<u8>) -> Result<(), Fault> {
        Err(protocol_fault())
    }

    fn print(&mut self, text: &[u8]) -> Result<(), Fault> {
        self.printed += text.len();
        if self.printed > self.output_mib << 20 {
            return Err(Fault::new(
                Fault::TOO_MUCH_OUTPUT,
                format!("printed more than its {} MiB", self.output_mib),
                "look for a loop that never ends; print anything but the answer to stderr",
            ));
        }
        match &self.source {
            Source::Partner(seat) => seat.say(text),
            _ => self.output.extend_from_slice(text),
        }
        Ok(())
    }

    fn print_error(&mut self, text: &[u8]) -> Result<(), Fault> {
        self.errors.extend_from_slice(&text[text.len().saturating_sub(KEPT_ERRORS)..]);
        if self.errors.len() > 4 * KEPT_ERRORS {
            self.errors.drain(..self.errors.len() - KEPT_ERRORS);
        }
        Ok(())
    }

    fn input(&mut self, into: &mut Vec<u8>) -> Result<(), Fault> {
        match &mut self.source {
            Source::Held(bytes) => *into = std::mem::take(bytes),
            Source::Partner(seat) => *into = seat.listen()?,
            Source::File(reader) => {
                into.resize(PIECE, 0);
                let count = reader.read(into).map_err(|error| self.trouble = Some(error));
                into.truncate(count.map_err(|()| protocol_fault())?);
            }
        }
        Ok(())
    }
}
