//! The set of states found so far, numbered in the order they were found.

/// Keys of `W` words lie end to end, and an open-addressed table of 4-byte slots finds them.
pub struct Store<const W: usize> {
    keys: Vec<[u64; W]>,
    /// 0 if empty. Otherwise the low bits are the key's number plus 1, and the spare high bits
    /// are some of its hash, which saves fetching most keys that would not match.
    slots: Vec<u32>,
    collisions: usize,
}

fn hash<const W: usize>(key: &[u64; W]) -> u64 {
    key.iter().fold(0x243f_6a88_85a3_08d3, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

impl<const W: usize> Store<W> {
    /// `first` is number 0.
    pub fn new(first: [u64; W]) -> Self {
        let mut store = Self { keys: Vec::new(), slots: vec![0; 64], collisions: 0 };
        store.insert(&first);
        store
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn bytes(&self) -> usize {
        8 * W * self.keys.len() + 4 * self.slots.len()
    }

    pub fn key(&self, number: u32) -> [u64; W] {
        self.keys[number as usize]
    }

    /// The probing done since the last call, in steps, so that it can be paid for.
    pub fn take_collisions(&mut self) -> usize {
        std::mem::take(&mut self.collisions) / 4
    }

    /// Makes room for `more` insertions.
    pub fn reserve(&mut self, more: usize) {
        let needed = (self.keys.len() + more) * 2;
        if needed <= self.slots.len() {
            return;
        }
        // The keys are enough to rebuild from, so the two tables never coexist.
        self.slots = Vec::new();
        self.slots = vec![0; needed.next_power_of_two()];
        let mask = self.slots.len() - 1;
        for (chunk, keys) in self.keys.chunks(256).enumerate() {
            self.warm(keys);
            for (offset, key) in keys.iter().enumerate() {
                let (mut at, tag) = self.home(key);
                while self.slots[at] != 0 {
                    at = (at + 1) & mask;
                }
                self.slots[at] = tag | (chunk * 256 + offset + 1) as u32;
            }
        }
    }

    /// The first slot to try, and the bits of hash that a slot holds.
    #[inline]
    fn home(&self, key: &[u64; W]) -> (usize, u32) {
        let (hash, mask) = (hash(key), self.slots.len() - 1);
        ((hash >> 32) as usize & mask, hash as u32 & !(mask as u32))
    }

    /// Reads the slots of many keys with no branch between, so that their cache misses overlap.
    pub fn warm(&self, keys: &[[u64; W]]) {
        std::hint::black_box(keys.iter().fold(0, |all, key| all | self.slots[self.home(key).0]));
    }

    /// The key's number, which is the old [`len`](Self::len) if it is new.
    #[inline]
    pub fn insert(&mut self, key: &[u64; W]) -> u32 {
        let mask = self.slots.len() - 1;
        let (mut at, tag) = self.home(key);
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                self.keys.push(*key);
                self.slots[at] = tag | self.keys.len() as u32;
                return self.keys.len() as u32 - 1;
            }
            let number = (slot ^ tag) as usize;
            if number <= mask && self.keys[number - 1] == *key {
                return number as u32 - 1;
            }
            self.collisions += 1;
            at = (at + 1) & mask;
        }
    }
}
