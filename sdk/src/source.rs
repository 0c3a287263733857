//! This crate's own text, so that the harness carries the one SDK that it grades with.

macro_rules! files {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!($path))),*] };
}

/// Every file under `src/`, by its path there.
pub const FILES: &[(&str, &str)] = files![
    "adjustment.rs",
    "arena.rs",
    "bot.rs",
    "broker.rs",
    "console.rs",
    "dealer.rs",
    "ending.rs",
    "executor.rs",
    "game.rs",
    "game_guest.rs",
    "game_native.rs",
    "game_seat.rs",
    "guest.rs",
    "lib.rs",
    "locks.rs",
    "map.rs",
    "message.rs",
    "message_macro.rs",
    "monitor.rs",
    "picture.rs",
    "rehearsal.rs",
    "source.rs",
    "testing.rs",
    "visit.rs",
    "wire.rs",
    "words.rs",
];
