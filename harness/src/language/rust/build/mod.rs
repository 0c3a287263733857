//! Students' Rust to wasm: bare rustc on a staged copy, confined, limited and cached by content.

mod confine;
mod diagnostics;
mod rustc;
mod sdk;
mod stage;
mod toolchain;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, anyhow};
use serde::{Deserialize, Serialize};

pub use confine::isolation;
pub use sdk::built_in_sdk;
pub use toolchain::{TARGET, Toolchain};

use crate::base::cache::Cache;
use crate::base::digest::Digest;
use crate::base::{Sources, timings};
use crate::results::CompileError;
use sdk::Sdk;

/// One crate to compile.
pub struct Recipe<'a> {
    /// Everything that it may read.
    pub sources: &'a Sources,
    /// The crate root, a key of `sources`.
    pub root: &'a str,
    pub crate_name: &'a str,
    pub edition: &'a str,
    pub product: Product,
    /// Added after the root's last line, so that line numbers and `crate::` paths hold.
    pub appended: String,
    /// What the student must provide, said when `appended` does not compile.
    pub needs: String,
    /// Further crates, by name, from earlier [`Product::Library`] builds.
    pub libraries: &'a [(&'a str, &'a [u8])],
    /// Further arguments for rustc, which override the usual ones.
    pub flags: &'a [String],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Product {
    Module,
    Library,
}

impl<'a> Recipe<'a> {
    /// A wasm module whose calls go to `serve`, the path of a `fn(&[u8]) -> Vec<u8>`.
    pub fn module(sources: &'a Sources, root: &'a str, serve: &str, needs: String) -> Self {
        let has_allocator = sources.values().any(|text| text.contains("global_allocator"));
        let arena = if has_allocator { "" } else { "::botmark_sdk::__use_arena!();" };
        Self {
            sources,
            root,
            crate_name: "submission",
            edition: "2024",
            product: Product::Module,
            appended: format!("::botmark_sdk::__export!({serve}); {arena}"),
            needs,
            libraries: &[],
            flags: &[],
        }
    }
}

/// What came of a recipe. Code that does not compile is a result, not an error.
pub struct Build {
    /// The sources that the compiler read.
    pub files: Sources,
    pub code: Result<Vec<u8>, CompileError>,
    /// Of the student's own functions, without `std` and the SDK, where the compiler can tell.
    pub opcodes: String,
}

pub struct Compiler {
    toolchain: Result<Toolchain, String>,
    cache: Arc<Cache>,
    sdk_text: Sources,
    sdk: OnceLock<Result<Sdk, String>>,
}

/// The first line of a cached build. The code follows it.
#[derive(Serialize, Deserialize)]
struct Stored {
    read: Vec<String>,
    error: Option<CompileError>,
    opcodes: String,
}

impl Compiler {
    /// A missing toolchain is reported by each build, as a fault of the harness.
    pub fn new(toolchain: anyhow::Result<Toolchain>, sdk_text: Sources, cache: Arc<Cache>) -> Self {
        let toolchain = toolchain.map_err(|error| format!("{error:#}"));
        Self { toolchain, cache, sdk_text, sdk: OnceLock::new() }
    }

    pub fn toolchain(&self) -> anyhow::Result<&Toolchain> {
        self.toolchain.as_ref().map_err(|cause| anyhow!("{cause}"))
    }

    pub fn build(&self, recipe: &Recipe) -> anyhow::Result<Build> {
        let toolchain = self.toolchain()?;
        let key = self.key(toolchain, recipe)?;
        // Which files matter is known only after a compile. So `key` leads to the lists of files
        // that this root has read before, and each list, with their text, leads to a build.
        let mut lists: Vec<Vec<String>> = self.cache.get_value(&key).unwrap_or_default();
        if let Some(build) = lists.iter().find_map(|read| self.fetch(&key, recipe, read)) {
            return Ok(build);
        }
        let sdk = self.sdk.get_or_init(|| {
            Sdk::build(&self.sdk_text, toolchain, &self.cache).map_err(|e| format!("{e:#}"))
        });
        let sdk = sdk.as_ref().map_err(|cause| anyhow!("cannot build the SDK: {cause}"))?;
        let build = timings::RUSTC.time(|| rustc::compile(toolchain, sdk, recipe))?;

        let read: Vec<String> = build.files.keys().cloned().collect();
        // A failure may hang on a file that rustc does not list, so it is tied to all of them.
        let decisive = if build.code.is_ok() { &build.files } else { recipe.sources };
        let stored = Stored {
            read,
            error: build.code.as_ref().err().cloned(),
            opcodes: build.opcodes.clone(),
        };
        let code = build.code.as_deref().unwrap_or_default();
        let entry = [&serde_json::to_vec(&stored)?[..], b"\n", code].concat();
        self.cache.put(&key.clone().and_files(decisive), &entry);
        let list: Vec<String> = decisive.keys().cloned().collect();
        if !lists.contains(&list) {
            lists.push(list);
            self.cache.put_value(&key, &lists);
        }
        Ok(build)
    }

    fn key(&self, toolchain: &Toolchain, recipe: &Recipe) -> anyhow::Result<Digest> {
        let root =
            recipe.sources.get(recipe.root).context("the crate root is not among the sources")?;
        let product = format!("{:?}", recipe.product);
        Ok(self
            .cache
            .key("build")
            .and_all([toolchain.identity(), recipe.root, root, recipe.crate_name, recipe.edition])
            .and_all([&product, &recipe.appended, &recipe.needs])
            .and_all(recipe.libraries.iter().flat_map(|(name, code)| [name.as_bytes(), code]))
            .and_all(recipe.flags)
            // A new file can change what `mod` finds.
            .and_all(recipe.sources.keys()))
    }

    fn fetch(&self, key: &Digest, recipe: &Recipe, list: &[String]) -> Option<Build> {
        let entry = self.cache.get(&key.clone().and_files(&select(recipe.sources, list)))?;
        let (head, code) = entry.split_at(entry.iter().position(|&byte| byte == b'\n')? + 1);
        let Stored { read, error, opcodes } = serde_json::from_slice(head).ok()?;
        let code = error.map_or_else(|| Ok(code.to_vec()), Err);
        Some(Build { files: select(recipe.sources, &read), code, opcodes })
    }
}

fn select(sources: &Sources, paths: &[String]) -> Sources {
    paths.iter().filter_map(|path| Some((path.clone(), sources.get(path)?.clone()))).collect()
}
