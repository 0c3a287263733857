//! The challenge: Nim against a computer that wins whenever it can.

fn main() {
    // TODO: copy your game from nim.rs, and change how the computer chooses its move.
}
