//! Nim at the console: the user against a computer that moves at random.

use botmark_sdk::console::{coin_toss, random_between, read_line};

/// Plays one game.
fn main() {
    println!("Take from 1 stick to half of the pile. Whoever takes the last stick loses.");
    let mut sticks = random_between(10, 100);
    let mut users_turn = coin_toss();
    println!("Sticks left: {sticks}");
    while sticks > 1 {
        let taken = if users_turn { ask_user(sticks) } else { move_computer(sticks) };
        sticks -= taken;
        println!("Sticks left: {sticks}");
        users_turn = !users_turn;
    }
    // Whoever is to move now must take the last stick.
    println!("Winner: {}", if users_turn { "computer" } else { "you" });
}

/// Asks until the answer is a legal move.
fn ask_user(sticks: u32) -> u32 {
    let most = sticks / 2;
    loop {
        print!("How many do you take (1 to {most})? ");
        match read_line().trim().parse() {
            Ok(taken) if (1..=most).contains(&taken) => return taken,
            _ => println!("That is not a whole number from 1 to {most}."),
        }
    }
}

/// Chooses a legal move and announces it.
fn move_computer(sticks: u32) -> u32 {
    let taken = random_between(1, sticks / 2);
    println!("Computer takes {taken}.");
    taken
}
