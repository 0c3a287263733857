//! Whatever a guest sends is refused, or is exactly one value; whatever it prints can be read.
#![no_main]

use std::sync::LazyLock;

use botmark::kinds::nim::phrase::{Leniency, Reader};
use botmark::kinds::nim::settings::Settings;
use botmark_sdk::executor::Step;
use botmark_sdk::wire::{Decision, Panic};
use botmark_sdk::{Message, Move, Offer};

static READER: LazyLock<Reader> =
    LazyLock::new(|| Reader::new(&Settings::default().phrases, Leniency::FULL));

fn round_trip<T: Message>(bytes: &[u8]) {
    assert!(T::from_bytes(bytes).is_none_or(|value| value.to_bytes() == bytes));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    round_trip::<Move>(bytes);
    round_trip::<Offer>(bytes);
    round_trip::<Decision>(bytes);
    round_trip::<Panic>(bytes);
    round_trip::<Step>(bytes);
    let ends: Vec<usize> = READER.phrases(bytes).map(|(_, end)| end).collect();
    assert!(ends.is_sorted() && ends.iter().all(|&end| end <= bytes.len()));
});
