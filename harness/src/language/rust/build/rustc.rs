//! One run of rustc, and whose fault it is when that fails.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use wait_timeout::ChildExt;

use super::confine::{self, CPU_SECONDS, FILE_BYTES, MEMORY_BYTES};
use super::diagnostics::Log;
use super::sdk::{self, Sdk};
use super::stage::{Reads, Stage};
use super::{Build, Product, Recipe, TARGET, Toolchain, select};
use crate::language::rust::wasm::own_opcodes;
use crate::results::CompileError;

/// Fuel and `HashMap` order change with these, so the self-test and the marking share them.
const FLAGS: [&str; 6] = [
    "-Copt-level=2",
    "-Ccodegen-units=1",
    "-Coverflow-checks=on",
    "-Cstrip=symbols",
    "-Cembed-bitcode=no",
    "-Clink-arg=--threads=1",
];

/// Bounds the time that Cranelift can be made to spend. An ordinary bot is under a tenth of it.
const MODULE_BYTES: usize = 2 << 20;
const LOG_BYTES: u64 = 4 << 20;

/// For a compiler that hangs without using CPU. Reaching it is a fault of the harness.
const BACKSTOP: Duration = Duration::from_secs(30 * CPU_SECONDS);

/// rustc with our flags and no environment, working in `folder`, whose path it will not record.
pub fn command(toolchain: &Toolchain, folder: &Path, scratch: &Path) -> Command {
    let mut rustc = Command::new(toolchain.rustc());
    rustc
        .env_clear()
        .current_dir(folder)
        .stdin(Stdio::null())
        .args(["--target", TARGET])
        .args(FLAGS);
    // Each extra arena reserves 64 MiB of the memory limit.
    rustc.env("MALLOC_ARENA_MAX", "1").envs(["TMPDIR", "TMP"].map(|name| (name, scratch)));
    rustc.envs(std::env::var_os("SystemRoot").map(|windows| ("SystemRoot", windows)));

    let library = toolchain.sysroot().join("lib/rustlib/src/rust");
    let as_shipped = format!("/rustc/{}", toolchain.detail("commit-hash"));
    let real = if cfg!(unix) { folder.canonicalize().ok() } else { None };
    for (from, to) in [(real.as_deref().unwrap_or(folder), ""), (&library, &as_shipped)] {
        let mut mapping = OsString::from(from);
        mapping.push(format!("={to}"));
        rustc.arg("--remap-path-prefix").arg(mapping);
    }
    rustc
}

pub fn compile(toolchain: &Toolchain, sdk: &Sdk, recipe: &Recipe) -> anyhow::Result<Build> {
    let stage = Stage::new(recipe).context("cannot stage the sources in the temporary folder")?;
    let (status, isolated) = run(toolchain, sdk, recipe, &stage)?;
    let mut log = Vec::new();
    File::open(stage.output().join("log"))?.take(LOG_BYTES).read_to_end(&mut log)?;
    let log = Log::parse(&String::from_utf8_lossy(&log));

    ensure!(!log.lacks_our_crates(), "rustc could not load the SDK or `std`; run again");
    ensure!(stage.is_whole(recipe), "something removed the staged sources; run again");
    let reads = stage.reads("product.d", recipe.sources);
    let files = match &reads {
        Reads::Inside(read) => select(recipe.sources, read),
        _ => select(recipe.sources, &[recipe.root.to_owned()]),
    };
    let code = if matches!(reads, Reads::Outside) || log.reaches_outside() {
        Err(CompileError::outside())
    } else if status.success() && matches!(reads, Reads::Inside(_)) {
        product(&stage, recipe)?
    } else if let Some(limit) = confine::limit_reached(status).or_else(|| limit_in(&log)) {
        Err(CompileError::over_limit(&limit))
    } else {
        let vouched = isolated || matches!(reads, Reads::Inside(_));
        // A compiler that was killed or crashed has judged nothing, whatever it printed first.
        match log.errors(recipe, vouched).filter(|_| status.code() == Some(1)) {
            Some(error) => Err(error),
            None => bail!("rustc failed ({status}){}", log.trouble()),
        }
    };
    let object = code.is_ok().then(|| fs::read(stage.output().join("product.o"))).transpose();
    let object = object.context("rustc wrote no object")?.unwrap_or_default();
    let opcodes = own_opcodes(&object, recipe.crate_name).unwrap_or_default();
    Ok(Build { files, code, opcodes })
}

fn run(
    toolchain: &Toolchain,
    sdk: &Sdk,
    recipe: &Recipe,
    stage: &Stage,
) -> anyhow::Result<(ExitStatus, bool)> {
    let mut rustc = command(toolchain, &stage.sources(), &stage.output());
    let crate_type = match recipe.product {
        Product::Module => "cdylib",
        Product::Library => "rlib",
    };
    rustc.args(["--crate-name", recipe.crate_name, "--edition", recipe.edition]);
    rustc.args(["--crate-type", crate_type, "--error-format=json", "-Funsafe_code", "-Aunused"]);
    rustc.args([
        "--out-dir=../output",
        "--emit=link=../output/product,obj=../output/product.o,dep-info=../output/product.d",
    ]);
    rustc.args(["-L", "../output", "-L"]).arg(sdk.folder());
    for name in sdk::CRATES.into_iter().chain(recipe.libraries.iter().map(|(name, _)| *name)) {
        rustc.args(["--extern", name]);
    }
    rustc.args(recipe.flags).arg("--").arg(recipe.root);
    rustc.stdout(Stdio::null()).stderr(File::create(stage.output().join("log"))?);

    let (bin, lib) = (toolchain.sysroot().join("bin"), toolchain.sysroot().join("lib"));
    let isolated = confine::confine(
        &mut rustc,
        &[&bin, &lib, sdk.folder(), &stage.sources()],
        &stage.output(),
    );
    let mut child = rustc.spawn().context("cannot start rustc within its limits")?;
    match child.wait_timeout(BACKSTOP) {
        Ok(Some(status)) => Ok((status, isolated)),
        _ => {
            confine::kill(&mut child);
            bail!("rustc did not finish in {} s", BACKSTOP.as_secs())
        }
    }
}

fn product(stage: &Stage, recipe: &Recipe) -> anyhow::Result<Result<Vec<u8>, CompileError>> {
    let code = fs::read(stage.output().join("product")).context("rustc wrote no output")?;
    if recipe.product == Product::Module && code.len() > MODULE_BYTES {
        return Ok(Err(CompileError::over_limit(&format!(
            "{} MiB of compiled code",
            MODULE_BYTES >> 20
        ))));
    }
    Ok(Ok(code))
}

/// Limits that rustc or its linker report in words.
fn limit_in(log: &Log) -> Option<String> {
    let said = |phrases: &[&str]| phrases.iter().any(|phrase| log.trouble().contains(phrase));
    if said(&["memory allocation of", "LLVM ERROR: out of memory", "std::bad_alloc"]) {
        Some(format!("{} GiB of memory", MEMORY_BYTES >> 30))
    } else if said(&["SIGXFSZ", "File too large", "memory too small", "memory too large"]) {
        Some(format!("{} MiB of output", FILE_BYTES >> 20))
    } else if said(&["overflowed its stack", "RUST_MIN_STACK"]) {
        Some("the compiler's stack".to_owned())
    } else {
        None
    }
}
