//! A chatty game of Nim, in which the loser really does pick up the last stick.

use botmark_sdk::console::{random_below, random_between, read_line};

/// The two sides of the table.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Human,
    Machine,
}

/// Runs games for as long as the player likes.
fn main() {
    println!("*** NIM ***  If the computer takes the last stick, you win!");
    loop {
        match play() {
            Side::Human => println!("Well played. WINNER: YOU"),
            Side::Machine => println!("Bad luck. WINNER: COMPUTER"),
        }
        println!("Another game? (y/n)");
        if read_line() != "y" {
            break;
        }
    }
}

/// Plays until the pile is empty, and gives the side that did not empty it.
fn play() -> Side {
    let mut pile = random_between(10, 100);
    let mut side = [Side::Human, Side::Machine][random_below(2)];
    while pile > 0 {
        println!("{}  STICKS LEFT : {pile}", "|".repeat(pile as usize));
        let limit = (pile / 2).max(1);
        if side == Side::Human {
            pile -= human_move(limit);
            side = Side::Machine;
        } else {
            let taken = random_between(1, limit);
            println!("After some thought, the computer takes {taken} of them.");
            pile -= taken;
            side = Side::Human;
        }
    }
    side
}

/// Nags until it gets a number from 1 to `limit`.
fn human_move(limit: u32) -> u32 {
    println!("Over to you: anything up to {limit}.");
    loop {
        let taken = read_line().trim().parse().unwrap_or(0);
        if (1..=limit).contains(&taken) {
            return taken;
        }
        println!("Nice try! Up to {limit}, please.");
    }
}
