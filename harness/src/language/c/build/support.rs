//! What every program is built with: our headers, the runtime, and the precompiled C++ library.

use std::fs;
use std::path::Path;

use anyhow::ensure;
use tempfile::TempDir;

use super::stage::{Stage, flags};
use super::toolchain::Toolchain;
use crate::base::cache::Cache;
use crate::base::{Sources, atomic, scratch, templates};
use crate::language::c::Dialect;

/// Where the compiler sees this folder.
pub const SEEN_AT: &str = "/system/botmark";
pub const PRECOMPILED: &str = "library.pch";
/// Lists the code that gets no checks for null pointers: the libraries'.
pub const UNCHECKED: &str = "unchecked.txt";

pub struct Support(TempDir);

impl Support {
    /// C++ needs all that C does, and takes seconds more.
    pub fn build(toolchain: &Toolchain, dialect: Dialect, cache: &Cache) -> anyhow::Result<Self> {
        let support = Self(scratch::folder("c")?);
        let mut texts: Sources = templates::files("c");
        texts.insert(UNCHECKED.to_owned(), "src:/system/*\n".to_owned());
        for (path, text) in &texts {
            atomic::write(&support.folder().join(path), text)?;
        }
        let library = format!("{SEEN_AT}/include/bits/stdc++.h");
        let header = ["-xc++-header", "-", "-include", &library, "-fpch-instantiate-templates"];
        let parts: [(Dialect, &str, &[&str]); 4] = [
            (Dialect::C, "runtime.o", &["-c", "runtime.c", "-fno-sanitize=null"]),
            (Dialect::Cpp, "exceptions.o", &["-c", "exceptions.cpp", "-fno-sanitize=null"]),
            (Dialect::Cpp, "streams.o", &["-c", "streams.cpp", "-fno-sanitize=null"]),
            (Dialect::Cpp, PRECOMPILED, &header),
        ];
        for (language, name, arguments) in parts {
            if language == Dialect::Cpp && dialect == Dialect::C {
                continue;
            }
            let key = cache.key("c support").and(&toolchain.identity).and(name);
            let make = || {
                let stage = Stage::new(toolchain, &support, &texts)?;
                let mut all = flags(toolchain, language);
                all.extend(arguments.iter().map(|word| word.to_string()));
                all.push(format!("-o../output/{name}"));
                let ran = stage.run(&toolchain.clang, &all)?;
                ensure!(ran.status.success(), "clang failed ({}): {}", ran.status, ran.log);
                anyhow::Ok(stage.product(name).inspect(|bytes| cache.put(&key, bytes))?)
            };
            fs::write(support.folder().join(name), cache.get(&key).map_or_else(make, Ok)?)?;
        }
        Ok(support)
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }
}
