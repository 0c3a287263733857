//! The kinds of exercise. Each is one folder behind [`Kind`], and one line in [`KINDS`].

pub mod broker;
mod game;
mod manual;
pub mod maze;
mod model;
pub mod nim;
pub mod problem;
pub mod tested;

use crate::base::input::InputError;
use crate::exercise::{Kind, Setup};
use maze::{dealer, solo};

/// Every kind that `assignment.toml` can name.
pub const KINDS: &[KindEntry] = &[
    KindEntry {
        name: "greedy",
        defaults: "solo",
        file: "code/bots/sequential/greedy_bot.rs",
        load: solo::greedy,
    },
    KindEntry {
        name: "quick",
        defaults: "solo",
        file: "code/bots/sequential/quick_bot.rs",
        load: solo::quick,
    },
    KindEntry { name: "manual", defaults: "manual", file: "report.md", load: manual::load },
    KindEntry { name: "model", defaults: "model", file: "ltsa/bots.ltsa", load: model::load },
    KindEntry {
        name: "broker",
        defaults: "broker",
        file: "code/deals/node.rs",
        load: broker::load,
    },
    KindEntry {
        name: "dealer",
        defaults: "dealer",
        file: "code/bots/concurrent/dealer_bot.rs",
        load: dealer::load,
    },
    KindEntry { name: "nim", defaults: "nim", file: "nim.rs", load: nim::random },
    KindEntry { name: "smart-nim", defaults: "nim", file: "smart_nim.rs", load: nim::smart },
    KindEntry { name: "tests", defaults: "tests", file: "src/lib.rs", load: tested::load },
    KindEntry { name: "game", defaults: "game", file: "bot.rs", load: game::load },
    KindEntry { name: "problem", defaults: "problem", file: "{name}.rs", load: problem::load },
];

pub struct KindEntry {
    pub name: &'static str,
    /// Its section of the table of defaults.
    pub defaults: &'static str,
    /// Where students put their work, unless the course says otherwise. `{name}` is the exercise's.
    pub file: &'static str,
    pub load: fn(Setup) -> Result<Box<dyn Kind>, InputError>,
}
