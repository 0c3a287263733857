//! Nim, begun: the computer never moves, and every answer is trusted.

use botmark_sdk::console::{random_between, read_line};

fn main() {
    let mut sticks = random_between(10, 100);
    while sticks > 1 {
        println!("Sticks left: {sticks}");
        sticks -= read_line().trim().parse::<u32>().expect("a number");
    }
}
