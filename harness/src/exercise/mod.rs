//! Kinds of exercise. Each is one folder behind [`Kind`], and one line in [`KINDS`]; nothing
//! outside this module names one.

mod brief;
mod broker;
mod clip;
pub mod console;
mod dealer;
mod desk;
mod disguise;
mod mazes;
mod model;
mod nim;
mod package;
mod performance;
mod recording;
mod setup;
mod solo;
mod tested;

use std::path::PathBuf;

use anyhow::Context;
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};

pub use clip::{Clip, ClipKeys};
pub use package::Package;
pub use performance::{Audience, Case, Figures, Measure, Performance, Table};
pub use setup::Setup;
pub use solo::Overtime;

use brief::fill_in;
use recording::Recording;

use crate::build::{Build, Sources};
use crate::digest::hash;
use crate::input::InputError;
use crate::lab::Lab;
use crate::marking::Scheme;
use crate::maze::Maze;
use crate::quality::{self, Quality, Thresholds};

/// Every kind that `assignment.toml` can name.
pub const KINDS: &[Listing] = &[
    Listing { name: "greedy", file: "code/bots/sequential/greedy_bot.rs", load: solo::greedy },
    Listing { name: "quick", file: "code/bots/sequential/quick_bot.rs", load: solo::quick },
    Listing { name: "model", file: "ltsa/bots.ltsa", load: model::load },
    Listing { name: "broker", file: "code/deals/node.rs", load: broker::load },
    Listing { name: "dealer", file: "code/bots/concurrent/dealer_bot.rs", load: dealer::load },
    Listing { name: "nim", file: "nim.rs", load: nim::random },
    Listing { name: "smart-nim", file: "smart_nim.rs", load: nim::smart },
    Listing { name: "tests", file: "src/lib.rs", load: tested::load },
];

pub struct Listing {
    pub name: &'static str,
    /// Where students put their work, unless the course says otherwise.
    pub file: &'static str,
    pub load: fn(Setup) -> Result<Box<dyn Kind>, InputError>,
}

/// One exercise's rules, with its settings and inputs already read and checked.
///
/// What the student's code does wrong is part of a result. `Err` is for our own faults, and puts
/// the student's row in front of the instructor.
pub trait Kind: Send + Sync {
    /// Which parts are marked against a standard, and which against the class.
    fn scheme(&self) -> Scheme;

    /// A hash of every setting and input that a run depends on. Results are cached under it.
    fn fingerprint(&self) -> String;

    /// Compiles the work whose root is `file`.
    fn build(&self, lab: &Lab, file: &str, sources: &Sources) -> anyhow::Result<Build>;

    /// Runs one program by itself. Of a [`Contest`] this is the self-test's practice.
    fn run(&self, lab: &Lab, program: &Program) -> anyhow::Result<Performance>;

    /// Runs one case again, watching. `field` is the class's, for a contest, and empty in practice.
    fn replay(
        &self,
        lab: &Lab,
        program: &Program,
        field: &[Program],
        which: Which,
    ) -> anyhow::Result<Replay>;

    /// Whether its replays have recordings, which reports then carry.
    fn has_recordings(&self) -> bool {
        false
    }

    /// Whether its cases are the instructor's code, so that one which the reference solution
    /// fails may cost no student a mark.
    fn has_instructors_tests(&self) -> bool {
        false
    }

    /// What `check` should say of the inputs, and of what the reference solution achieved.
    fn check(&self, reference: Option<&Performance>) -> Vec<Problem>;

    /// This exercise's section of the students' brief, in Markdown, without a heading.
    fn brief(&self, file: &str) -> anyhow::Result<String>;

    /// The course's files that students get, by their paths within it.
    fn released(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The course's files that students must never get, by their paths within it.
    fn hidden(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Takes secrets out of the kit's copy of the `[[exercise]]` table. Its keys are in lower
    /// case, and those that start with `hidden` have gone already.
    fn redact(&self, _settings: &mut toml::Table) {}

    /// The exercise's crate in the kit, if `file` is Rust.
    fn package(&self, file: &str) -> Option<Package> {
        file.ends_with(".rs").then(Package::default)
    }

    /// What earns full marks on a released maze, for the brief.
    fn target(&self, _maze: &Maze) -> Option<String> {
        None
    }

    /// First steps from the starter, as a page of Markdown. The kit has the first exercise's.
    fn tutorial(&self, _file: &str) -> anyhow::Result<Option<String>> {
        Ok(None)
    }

    fn quality(&self, files: &Sources, starter: &Sources, thresholds: &Thresholds) -> Quality {
        quality::measure(files, starter, thresholds)
    }

    /// Whether `text` is `starter` but for comments and spacing.
    fn is_unchanged(&self, text: &str, starter: &str) -> bool {
        quality::same_tokens(text, starter)
    }

    /// Present for a console program, which a person can `play`.
    fn console(&self) -> Option<console::Limits> {
        None
    }

    fn contest(&self) -> Option<&dyn Contest> {
        None
    }
}

/// An exercise in which the class's programs play each other.
pub trait Contest: Sync {
    /// Plays a `field` of distinct programs, advancing `progress` from the length that it sets.
    fn play(
        &self,
        lab: &Lab,
        field: &[Program],
        progress: &ProgressBar,
    ) -> anyhow::Result<Standings>;

    /// Plays only the games of `program`, in a `field` whose own results are settled. If it is not
    /// in the field, it borrows seats from those who are, as [`Kind::replay`] must then too.
    fn play_late(
        &self,
        lab: &Lab,
        field: &[Program],
        program: &Program,
    ) -> anyhow::Result<Performance>;
}

/// Work that compiled.
#[derive(Debug, Clone)]
pub struct Program {
    pub code: Vec<u8>,
    /// Of `code`.
    pub hash: String,
    /// The sources that it was made from.
    pub files: Sources,
}

impl Program {
    pub fn new(code: Vec<u8>, files: Sources) -> Self {
        Self { hash: hash(&code), code, files }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Standings {
    /// In the field's order.
    pub performances: Vec<Performance>,
    /// The headings of the class's table: one for the name, then one for each cell.
    pub columns: Vec<String>,
    /// In the field's order.
    pub students: Vec<Figures>,
    /// Players that are not students', by name.
    pub house: Vec<(String, Figures)>,
}

/// The run to show again.
#[derive(Debug, Clone, Copy)]
pub struct Which<'a> {
    /// A [`Case`]'s name.
    pub case: &'a str,
    /// `None` leaves the choice to the kind.
    pub run: Option<u32>,
}

pub struct Replay {
    /// For the terminal. It holds students' text, unescaped.
    pub text: String,
    /// For the player. Without one, pages show the text.
    pub recording: Option<Recording>,
}

impl Replay {
    pub fn text(text: String) -> Self {
        Self { text, recording: None }
    }
}

/// The case that `which` names and its place among the program's, for a kind that can find one
/// case only by running them all.
fn case_of(
    kind: &dyn Kind,
    lab: &Lab,
    program: &Program,
    which: Which,
) -> anyhow::Result<(usize, Case)> {
    let key = lab.cache.key("cases").and(kind.fingerprint()).and(lab.seed.to_le_bytes());
    let key = key.and(&program.hash).and_files(&program.files);
    let mut cases = lab.cache.memo(&key, || Ok(kind.run(lab, program)?.cases))?;
    let at = position_of("check", which.case, cases.iter().map(|case| &*case.name))?;
    Ok((at, cases.swap_remove(at)))
}

/// Where `wanted` is among `names`, or an error that lists them.
fn position_of<'a>(
    noun: &str,
    wanted: &str,
    names: impl Iterator<Item = &'a str>,
) -> anyhow::Result<usize> {
    let names: Vec<&str> = names.collect();
    (names.iter().position(|name| *name == wanted)).with_context(|| {
        format!("there is no {noun} `{wanted}`; choose from: {}", names.join(", "))
    })
}

/// Something that `check` found.
pub enum Problem {
    Warning(String),
    Failure(String),
}
