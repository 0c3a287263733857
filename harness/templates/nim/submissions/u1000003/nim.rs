//! Nim.

use botmark_sdk::console::{coin_toss, random_between, read_line};

fn main() {
    let mut sticks = random_between(10, 100);
    let mut my_go = coin_toss();
    while sticks > 1 {
        println!("Sticks left: {sticks}");
        if my_go {
            let taken = random_between(1, sticks / 2 + 1).min(sticks - 1);
            println!("Computer takes {taken}");
            sticks -= taken;
        } else {
            println!("Your go");
            let taken: u32 = read_line().parse().unwrap();
            if taken == 0 || taken > sticks / 2 {
                println!("Not allowed");
                continue;
            }
            sticks -= taken;
        }
        my_go = !my_go;
    }
    if my_go {
        println!("Winner: you");
    } else {
        println!("Winner: computer");
    }
}
