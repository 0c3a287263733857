//! A library with something for every kind of verdict.

use std::sync::atomic::{AtomicU32, Ordering};

#[macro_export]
macro_rules! twice {
    ($value:expr) => {
        $crate::add($value, $value)
    };
}

pub fn add(left: u8, right: u8) -> u8 {
    println!("adding {} and {}", left, right);
    left + right
}

pub fn halve(even: u8) -> u8 {
    debug_assert!(even & 1 == 0, "an odd number");
    even / 2
}

pub fn is_extra() -> bool {
    cfg!(feature = "extra")
}

pub fn is_under_test() -> bool {
    cfg!(test)
}

pub fn ticket() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
