//! The files of a publication, besides its results.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Provenance, Terms};
use crate::base::Sources;
use crate::base::defaults::Defaults;

/// `publication.json`
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// Of the whole publication.
    pub format: u32,
    pub number: u32,
    pub time: Timestamp,
    /// The publication that set the benchmarks and fields: this one, or an earlier one.
    pub frozen_by: u32,
    pub frozen_with: Provenance,
    /// By exercise, in the field's order.
    pub fields: BTreeMap<String, Vec<Seat>>,
}

/// One program of a contest's field.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub code_hash: String,
    pub students: Vec<String>,
}

/// `resolved.json`: the course with nothing left to the botmark that opens it.
#[derive(Serialize, Deserialize)]
pub struct ResolvedCourse {
    pub format: u32,
    /// By exercise, and under the names of [`Provenance::SHARED`].
    pub terms: BTreeMap<String, Terms>,
    pub built_ins: BuiltIns,
}

/// What a course takes from botmark itself. Once it is published, it takes them from here.
#[derive(Clone, Serialize, Deserialize)]
pub struct BuiltIns {
    /// The format of `assignment.toml` whose defaults these are.
    pub assignment_format: u32,
    pub defaults: Defaults,
    /// These two stand in where the course has no folder of the name.
    pub starter: Sources,
    pub solution: Sources,
    /// The crates that students' code is built against, by `crate/file`.
    pub sdk: Sources,
    /// The code in the manuals, which earns nothing. Only a publication lists it.
    #[serde(default)]
    pub examples: Vec<String>,
    /// The hashes, by path, of the course's files that the botmark which published it did not read.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub passed_over: BTreeMap<String, String>,
    /// By exercise, the settings that came from running the course's own programs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub measured: BTreeMap<String, toml::Table>,
}

/// `checksums.json`
#[derive(Serialize, Deserialize)]
pub struct Checksums {
    pub format: u32,
    /// The BLAKE3 hash of every other file, by its path in the publication.
    pub files: BTreeMap<String, String>,
}

impl Manifest {
    pub const FILE: &str = "publication.json";
    pub const FORMAT: u32 = 2;
}

impl ResolvedCourse {
    pub const FILE: &str = "resolved.json";
    pub const FORMAT: u32 = 1;
}

impl Checksums {
    pub const FILE: &str = "checksums.json";
    pub const FORMAT: u32 = 1;
}
