//! Nim, reading the keyboard in the way that the Rust book does.

use botmark_sdk::console::random_between;

fn main() {
    let mut sticks = random_between(10, 100);
    while sticks > 1 {
        println!("Sticks left: {sticks}");
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).expect("a line");
        sticks -= line.trim().parse::<u32>().expect("a number");
    }
}
