//! Nim at the console: the user against a computer that moves at random.

use botmark_sdk::console::{random_between, read_line};

fn main() {
    let sticks = random_between(10, 100);
    println!("Sticks left: {sticks}");

    print!("How many do you take? ");
    let answer = read_line();
    println!("You typed {answer}.");

    // TODO: toss for who starts, take turns until one stick is left, and name the winner.
}
