//! Lines and random numbers, for a program with its own `fn main`.
//!
//! Print with `println!` and `print!` as usual. Under `cargo run` you are the user, and under
//! `botmark test` the harness is. [`read_line`] always works, and `std::io::stdin` if your brief says so.
//!
//! ```no_run
//! use botmark_sdk::console::{random_between, read_line};
//!
//! let secret = random_between(1, 6);
//! print!("Guess my number: ");
//! match read_line().trim().parse::<u32>() {
//!     Ok(guess) if guess == secret => println!("Yes!"),
//!     Ok(_) => println!("No, it was {secret}."),
//!     Err(_) => println!("That is not a number."),
//! }
//! ```

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;

use crate::ending::Ending;
use crate::visit::Dice;
use crate::{Message, guest, wire};

thread_local! {
    static DICE: RefCell<Dice> = RefCell::new(Dice::new(RandomState::new().hash_one(())));
}

/// Waits for the user to type a line, and gives it without its line ending.
///
/// When the input has ended (Ctrl-D, or Ctrl-Z on Windows) the program stops.
pub fn read_line() -> String {
    let line = match cfg!(target_arch = "wasm32") {
        true => read_harness(),
        false => read_terminal(),
    };
    String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']).to_owned()
}

fn read_terminal() -> Vec<u8> {
    // A prompt without a line ending would otherwise show only after its answer.
    std::io::stdout().flush().ok();
    let mut line = Vec::new();
    let read = std::io::BufRead::read_until(&mut std::io::stdin().lock(), b'\n', &mut line);
    if !read.is_ok_and(|length| length > 0) {
        eprintln!("\n(the input has ended)");
        std::process::exit(1);
    }
    line
}

/// A random number from `low` to `high`, both included.
///
/// ```
/// let throw = botmark_sdk::console::random_between(1, 6);
/// assert!((1..=6).contains(&throw));
/// ```
///
/// # Panics
/// If `low` is greater than `high`.
#[track_caller]
pub fn random_between(low: u32, high: u32) -> u32 {
    assert!(low <= high, "random_between({low}, {high}): there is no such number");
    match (high - low).checked_add(1) {
        Some(count) => low + random_below(count as usize) as u32,
        // The count of all values does not fit a 32-bit `usize`.
        None => random_between(0, 0xffff) << 16 | random_between(0, 0xffff),
    }
}

/// A random number from 0 to `bound - 1`, such as an index into a list.
///
/// # Panics
/// If `bound` is 0.
#[track_caller]
pub fn random_below(bound: usize) -> usize {
    assert!(bound > 0, "random_below(0): there is no number to pick");
    DICE.with_borrow(|dice| dice.below(bound))
}

/// `true` or `false`, each half of the time.
pub fn coin_toss() -> bool {
    random_below(2) == 1
}

/// Runs `main` with the luck in `request`. The harness appends the one line that calls this.
#[doc(hidden)]
pub fn serve<E: Ending>(request: &[u8], main: fn() -> E) -> Vec<u8> {
    DICE.set(Dice::new(u64::from_bytes(request).unwrap_or_default()));
    main().insist();
    flush();
    Vec::new()
}

#[inline(always)]
fn read_harness() -> Vec<u8> {
    flush();
    guest::ask(wire::READ_LINE, &[])
}

/// Under WASI, `write!` to stdout keeps a line until it ends.
#[inline(always)]
fn flush() {
    #[cfg(target_os = "wasi")]
    std::io::stdout().flush().ok();
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn random_numbers_reach_both_ends_and_no_further() {
        serve(&7u64.to_bytes(), || {
            let thrown: BTreeSet<u32> = (0..200).map(|_| random_between(3, 6)).collect();
            assert_eq!(thrown, [3, 4, 5, 6].into());
            assert_eq!(random_between(u32::MAX, u32::MAX), u32::MAX);
            assert_ne!(random_between(0, u32::MAX), random_between(0, u32::MAX));
        });
    }
}
