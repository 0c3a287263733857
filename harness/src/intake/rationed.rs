//! A bound on what a decoder may read before it gives anything back.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

/// A stream that fails once more than `left` bytes are read.
pub struct Rationed<R> {
    pub stream: R,
    pub left: Rc<Cell<u64>>,
}

impl<R> Rationed<R> {
    pub fn unlimited(stream: R) -> Self {
        Self { stream, left: Rc::new(Cell::new(u64::MAX)) }
    }
}

impl<R: Read> Read for Rationed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(buffer)?;
        let left = self.left.get().checked_sub(length as u64);
        self.left.set(left.unwrap_or(0));
        left.map(|_| length).ok_or_else(|| io::Error::other("a header is too long"))
    }
}

impl<R: Seek> Seek for Rationed<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.stream.seek(to)
    }

    /// The default would seek, and so empty a `BufReader`.
    fn stream_position(&mut self) -> io::Result<u64> {
        self.stream.stream_position()
    }
}
