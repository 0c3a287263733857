//! What students are given for an exercise, in the kit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Runner;
use crate::base::Sources;
use crate::base::blob::Blobs;
use crate::language::rust::{Library, Package};
use crate::results::Audience;

/// An exercise's part of the kit that is made for it, and not copied from the course.
#[derive(Default)]
pub struct Prepared {
    /// They replace the course's own.
    pub settings: toml::Table,
    /// By their paths in the kit.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Follows the exercise's section of the brief.
    pub brief: String,
}

pub trait Handout {
    /// This exercise's section of the students' brief, in Markdown, without a heading.
    fn brief(&self, file: &str) -> anyhow::Result<String>;

    fn prepare(&self, _runner: &Runner) -> anyhow::Result<Prepared> {
        Ok(Prepared::default())
    }

    /// Stands in where the course has no starter at any of the work's `roots`.
    fn starter(&self, _roots: &[String]) -> Sources {
        Sources::new()
    }

    /// The same, for the reference solution.
    fn solution(&self, _roots: &[String]) -> Sources {
        Sources::new()
    }

    /// The course's files that students get, by their paths within it.
    fn released(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The course's files that students must never get, by their paths within it.
    fn hidden(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// All of the course's files that a run depends on.
    fn inputs(&self) -> Vec<PathBuf> {
        [self.released(), self.hidden()].concat()
    }

    /// The instructor's own crates, for `botmark workspace`. `file` is the students'.
    fn own_crates(&self, _file: &str) -> Vec<Library> {
        Vec::new()
    }

    /// Files made from `solution/`, by their paths in a copy of the course that lacks it: the kit,
    /// which is for everyone, or an autograder's bundle.
    fn derived(&self, _runner: &Runner, _audience: Audience) -> anyhow::Result<Blobs> {
        Ok(Blobs::new())
    }

    /// The exercise's crate in the kit, if `file` is Rust.
    fn package(&self, file: &str) -> Option<Package> {
        file.ends_with(".rs").then(Package::default)
    }

    /// What earns full marks on one of the released files, for the brief.
    fn target(&self, _released: &Path) -> Option<String> {
        None
    }

    /// First steps from the starter, as a page of Markdown. The kit has the first exercise's.
    fn tutorial(&self, _file: &str) -> anyhow::Result<Option<String>> {
        Ok(None)
    }

    /// Further pages for the kit's `guides/`.
    fn guides(&self, _file: &str) -> anyhow::Result<Vec<Guide>> {
        Ok(Vec::new())
    }
}

/// A walkthrough or a reference.
pub struct Guide {
    /// Its file's name, without the ending.
    pub name: String,
    /// It starts with its title, as `# ...`.
    pub markdown: String,
}
