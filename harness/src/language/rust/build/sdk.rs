//! The SDK, compiled to wasm once.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use tempfile::TempDir;

use super::rustc::command;
use super::{Target, Toolchain};
use crate::base::Sources;
use crate::base::cache::Cache;
use crate::base::digest::Digest;

const PRINT_MACROS: &str = include_str!("../../../../templates/print.rs");

/// The crates that every submission may use.
pub const CRATES: [&str; 2] = ["botmark_sdk", "botmark_print"];

/// The text of this botmark's own [`CRATES`], by `crate/file`.
pub fn built_in_sdk() -> Sources {
    let crates: [&[(&str, &str)]; 2] = [botmark_sdk::source::FILES, &[("lib.rs", PRINT_MACROS)]];
    let files = CRATES.into_iter().zip(crates).flat_map(|(name, files)| {
        files.iter().map(move |(path, text)| (format!("{name}/{path}"), (*text).to_owned()))
    });
    files.collect()
}

/// A folder holding the [`CRATES`] as rlibs.
pub struct Sdk(TempDir);

impl Sdk {
    pub fn build(
        text: &Sources,
        toolchain: &Toolchain,
        target: Target,
        cache: &Cache,
    ) -> anyhow::Result<Self> {
        let folder = crate::base::scratch::folder("sdk")?;
        // Each key takes in the crate before it, as an rlib fits only the very one it was built on.
        let mut key =
            cache.key("sdk").and_all([toolchain.identity(), target.triple()]).and_files(text);
        for name in CRATES {
            key = key.and(name);
            let rlib = library(toolchain, target, cache, &key, folder.path(), name, text)?;
            key = key.and(rlib);
        }
        Ok(Self(folder))
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }
}

fn library(
    toolchain: &Toolchain,
    target: Target,
    cache: &Cache,
    key: &Digest,
    folder: &Path,
    name: &str,
    text: &Sources,
) -> anyhow::Result<Vec<u8>> {
    let rlib = folder.join(format!("lib{name}.rlib"));
    if let Some(bytes) = cache.get(key) {
        fs::write(rlib, &bytes)?;
        return Ok(bytes);
    }
    let sources = folder.join(name);
    fs::create_dir(&sources)?;
    for (path, text) in text {
        // A stored name is never followed out of the folder.
        let file = Path::new(path).file_name().filter(|_| Path::new(path).starts_with(name));
        file.map(|file| fs::write(sources.join(file), text)).transpose()?;
    }
    let mut rustc = command(toolchain, target, folder, folder);
    rustc.arg(format!("{name}/lib.rs")).args(["--edition=2024", "--crate-type=rlib", "-L", "."]);
    if name != CRATES[0] {
        rustc.args(["--extern", CRATES[0]]);
    }
    let output = rustc.args(["--crate-name", name]).output().context("cannot start rustc")?;
    ensure!(
        output.status.success(),
        "rustc: {}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    // Errors then read the same whether or not the SDK came from the cache.
    fs::remove_dir_all(sources)?;
    let bytes = fs::read(rlib)?;
    cache.put(key, &bytes);
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_module_of_the_sdk_is_embedded() {
        let files = botmark_sdk::source::FILES;
        let (_, root) = files.iter().find(|(path, _)| *path == "lib.rs").unwrap();
        for module in root.lines().filter_map(|line| {
            line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')
        }) {
            assert!(files.iter().any(|(path, _)| *path == format!("{module}.rs")), "{module}");
        }
    }
}
