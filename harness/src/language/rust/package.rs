//! An exercise as Cargo sees it, in the students' kit.

use std::path::PathBuf;

use super::build::Target;
use super::cargo::Manifest;

/// A crate whose root is the exercise's file.
pub struct Package {
    /// Whether it has a `fn main`, for `cargo run`. Otherwise it is a library.
    pub is_program: bool,
    /// What tests call the library. `None` names it after the exercise.
    pub crate_name: Option<String>,
    pub edition: String,
    /// The Cargo features that marking turns on.
    pub features: Vec<String>,
    pub allows_unsafe: bool,
    /// The roots of its test crates, each among the released files.
    pub tests: Vec<PathBuf>,
    /// A native test for students to copy, which passes on the starter. In it, `{{ crate }}`
    /// stands for the library's name.
    pub sample_test: Option<String>,
    /// Its folder in the hand-in layout, empty or ending in `/`, if its tests must run there.
    pub home: Option<String>,
    pub manifest: Option<Manifest>,
    /// `None` if it takes the course's crates, and the target that goes with them.
    pub target: Option<Target>,
    /// Whether work may be built for WASI, whatever `target` says.
    pub uses_streams: bool,
    /// The course's crates that it may use.
    pub libraries: Vec<Library>,
}

/// A crate of the course's.
pub struct Library {
    pub name: String,
    /// By its path in the course.
    pub root: String,
    /// The names of the exercise's other libraries that it depends on.
    pub uses: Vec<String>,
    /// Likewise, for its tests alone.
    pub tests_use: Vec<String>,
}

impl Default for Package {
    fn default() -> Self {
        Self {
            is_program: false,
            crate_name: None,
            edition: "2024".to_owned(),
            features: Vec::new(),
            allows_unsafe: false,
            tests: Vec::new(),
            sample_test: None,
            libraries: Vec::new(),
            home: None,
            uses_streams: false,
            manifest: None,
            target: None,
        }
    }
}
