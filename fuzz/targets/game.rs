//! Whatever a person types is a move or none; whatever a referee draws fits a terminal, as text.
#![no_main]

use botmark::exercise::scenes::Drawing;
use botmark_sdk::Message;
use botmark_sdk::game::Picture;
use botmark_sdk::game_guest::{Sealed, Step, Words};

botmark_sdk::message! {
    #[derive(Debug)]
    enum Order {
        Pass,
        Bid(u32, f32, char),
        Build { at: (i8, i8), next: Option<Box<Order>> },
        Tour(Vec<Vec<usize>>, [bool; 2], String, Option<Box<Order>>),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(order) = Words::read::<Order>(&String::from_utf8_lossy(bytes)) {
        assert!(Order::from_bytes(&order.to_bytes()).is_some());
    }
    assert!(Step::from_bytes(bytes).is_none_or(|step| step.to_bytes() == bytes));
    assert!(Sealed::from_bytes(bytes).is_none_or(|sealed| sealed.to_bytes() == bytes));
    if let Some(drawing) = Picture::decode(&mut &*bytes).and_then(Drawing::checked) {
        let sketch = drawing.sketch(false);
        assert!(sketch.lines().count() <= 24 + drawing.0.captions.len());
        assert!(!sketch.contains('\u{1b}'));
    }
});
