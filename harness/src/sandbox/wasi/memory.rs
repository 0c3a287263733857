//! The guest's memory, with every range checked.

use super::Errno;

pub const LONGEST_PATH: u64 = 1024;
const MOST_BUFFERS: u64 = 1024;

pub struct Memory<'a>(pub &'a mut [u8]);

impl Memory<'_> {
    pub fn slice(&mut self, at: u64, length: u64) -> Result<&mut [u8], Errno> {
        let rest = self.0.get_mut(at as usize..);
        rest.and_then(|rest| rest.get_mut(..length as usize)).ok_or(Errno::BadAddress)
    }

    pub fn write(&mut self, at: u64, bytes: &[u8]) -> Result<(), Errno> {
        self.slice(at, bytes.len() as u64).map(|into| into.copy_from_slice(bytes))
    }

    pub fn write_size(&mut self, at: u64, size: u64) -> Result<(), Errno> {
        self.write(at, &(size as u32).to_le_bytes())
    }

    pub fn write_words(&mut self, at: u64, words: &[u64]) -> Result<(), Errno> {
        self.write(at, &Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())))
    }

    pub fn path(&mut self, at: u64, length: u64) -> Result<String, Errno> {
        if length > LONGEST_PATH {
            return Err(Errno::NameTooLong);
        }
        String::from_utf8(self.slice(at, length)?.to_vec()).map_err(|_| Errno::Invalid)
    }

    /// The address and length of each buffer in a list of them.
    pub fn buffers(&mut self, at: u64, count: u64) -> Result<Vec<(u64, u64)>, Errno> {
        let (list, _) = self.slice(at, count.min(MOST_BUFFERS) * 8)?.as_chunks::<8>();
        Ok(list.iter().map(|pair| (number(&pair[..4]), number(&pair[4..]))).collect())
    }
}

/// Up to eight little-endian bytes.
pub fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}
