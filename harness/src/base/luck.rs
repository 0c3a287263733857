//! Random numbers that depend only on the seed and on what they are for.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// A repeatable stream. Sampling is done here, because `rand`'s may change between versions,
/// and with it every mark.
#[derive(Debug, Clone)]
pub struct Luck(ChaCha8Rng);

impl Luck {
    /// The stream for one purpose, such as `["greedy", "simple", "3"]`. Never key it by student.
    pub fn new(seed: u64, purpose: &[&str]) -> Self {
        let mut key = blake3::Hasher::new();
        key.update(&seed.to_le_bytes());
        for part in purpose {
            key.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
        }
        Self(ChaCha8Rng::from_seed(key.finalize().into()))
    }

    pub fn draw(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..bound`, or 0 when that is empty.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.draw()) * bound as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
