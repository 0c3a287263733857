//! Tries each number up to the square root, and adds its partner too.

use std::io;

/// A square's root is its own partner, and counts once.
fn sum_for(number: u64) -> u64 {
    let mut sum = 0;
    let mut divisor = 1;
    while divisor * divisor < number {
        if number % divisor == 0 {
            sum += divisor + number / divisor;
        }
        divisor += 1;
    }
    if divisor * divisor == number { sum + divisor } else { sum }
}

fn main() {
    for line in io::stdin().lines().skip(1) {
        println!("{}", sum_for(line.unwrap().trim().parse().unwrap()));
    }
}
