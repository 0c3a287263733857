//! Students' C and C++ to wasm: clang on a staged copy, confined, limited and cached by content.

mod diagnostics;
mod stage;
mod support;
mod toolchain;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, anyhow, ensure};

use super::{Dialect, references};
use crate::base::cache::Cache;
use crate::base::{Sources, timings};
use crate::language::lexer::lex;
use crate::language::opcodes;
use crate::language::rust::build::Build;
use crate::results::CompileError;
use crate::sandbox::excess;
use stage::{Ran, Stage};
use support::{PRECOMPILED, SEEN_AT, Support};
use toolchain::Toolchain;

/// Each has the whole limit on compiling to itself.
const MOST_UNITS: usize = 20;
const MOST_SOURCE_BYTES: usize = 1 << 20;
/// Mostly for arrays with initial values.
const MODULE_BYTES: usize = 64 << 20;

/// One program to compile.
pub struct Recipe<'a> {
    /// All that it is made of. Each source file that none of the others includes is compiled.
    pub files: &'a Sources,
    pub stack_mib: usize,
}

/// Looks for clang only when it is first needed.
pub struct Compiler {
    toolchain: OnceLock<Result<Toolchain, String>>,
    /// One for each dialect.
    supports: [OnceLock<Result<Support, String>>; 2],
    cache: Arc<Cache>,
}

type Compiled<T> = anyhow::Result<Result<T, CompileError>>;

impl Compiler {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self { toolchain: OnceLock::new(), supports: Default::default(), cache }
    }

    fn toolchain(&self) -> anyhow::Result<&Toolchain> {
        let found =
            self.toolchain.get_or_init(|| Toolchain::find().map_err(|it| format!("{it:#}")));
        found.as_ref().map_err(|cause| anyhow!("{cause}"))
    }

    /// Such as `19.1.7`. The error says what to install.
    pub fn release(&self) -> anyhow::Result<&str> {
        Ok(&self.toolchain()?.release)
    }

    pub fn build(&self, recipe: &Recipe) -> anyhow::Result<Build> {
        let toolchain = self.toolchain()?;
        let key = self.cache.key("c build").and(&toolchain.identity).and_files(recipe.files);
        let key = key.and(recipe.stack_mib.to_string());
        let module = key.clone().and("module");
        let built: Result<(Vec<u8>, String), CompileError> =
            match (self.cache.get_value(&key), self.cache.get(&module)) {
                (Some(Ok(opcodes)), Some(code)) => Ok((code, opcodes)),
                (Some(Err(error)), _) => Err(error),
                _ => {
                    let built = timings::CLANG.time(|| self.compile(toolchain, recipe))?;
                    self.cache.put_value(&key, &built.as_ref().map(|(_, opcodes)| opcodes));
                    built.inspect(|(code, _)| self.cache.put(&module, code))
                }
            };
        let opcodes = built.as_ref().map(|(_, opcodes)| opcodes.clone()).unwrap_or_default();
        let (files, code) = (recipe.files.clone(), built.map(|(code, _)| code));
        Ok(Build { files, code, opcodes, warnings: Vec::new() })
    }

    /// The module, and the opcodes of the author's own functions.
    fn compile(&self, toolchain: &Toolchain, recipe: &Recipe) -> Compiled<(Vec<u8>, String)> {
        let units = references::units(recipe.files);
        if units.len() > MOST_UNITS {
            return Ok(Err(diagnostics::over_limit(&format!("{MOST_UNITS} source files"))));
        } else if recipe.files.values().map(String::len).sum::<usize>() > MOST_SOURCE_BYTES {
            return Ok(Err(diagnostics::over_limit("1 MiB of source")));
        }
        let has_cpp = units.iter().any(|(_, dialect)| *dialect == Dialect::Cpp);
        let dialect = if has_cpp { Dialect::Cpp } else { Dialect::C };
        let support = self.supports[dialect as usize].get_or_init(|| {
            Support::build(toolchain, dialect, &self.cache).map_err(|error| format!("{error:#}"))
        });
        let support = support.as_ref().map_err(|it| anyhow!("cannot build C's runtime: {it}"))?;
        let stage = Stage::new(toolchain, support, recipe.files)
            .context("cannot stage the sources in the temporary folder")?;
        let failure = |ran: &Ran, read: fn(&Ran, &Sources) -> anyhow::Result<CompileError>| {
            let is_whole = stage.holds(recipe.files) && support.folder().join("include").is_dir();
            ensure!(is_whole, "something removed the staged sources; run again");
            diagnostics::limit_passed(ran)?.map_or_else(|| read(ran, recipe.files), Ok)
        };

        let (mut objects, mut own, mut written) = (Vec::new(), String::new(), 0);
        for (number, (path, dialect)) in units.into_iter().enumerate() {
            let object = format!("{number}.o");
            let ran = compile_unit(toolchain, &stage, (path, dialect), &object)?;
            if !ran.status.success() {
                return failure(&ran, diagnostics::of_compiler).map(Err);
            }
            let size = stage.size_of(&object)?;
            written += size;
            if written > stage::OBJECT_BYTES {
                return Ok(Err(diagnostics::over_limit(diagnostics::GLOBALS)));
            } else if size <= MODULE_BYTES as u64 {
                own += &opcodes::of(&stage.product(&object)?, is_own).unwrap_or_default();
            }
            objects.push(format!("../output/{object}"));
        }
        objects.extend(link_arguments(toolchain, support, dialect, recipe));
        let ran = stage.run(&toolchain.linker, &objects)?;
        if !ran.status.success() {
            return failure(&ran, diagnostics::of_linker).map(Err);
        }
        if stage.size_of("product").context("the linker wrote no output")? > MODULE_BYTES as u64 {
            let limit = format!("{} MiB of code and initial values", MODULE_BYTES >> 20);
            return Ok(Err(diagnostics::over_limit(&limit)));
        }
        let code = stage.product("product")?;
        let limit = excess(&code, MODULE_BYTES);
        Ok(limit.map_or(Ok((code, own)), |limit| Err(diagnostics::over_limit(&limit))))
    }
}

/// C++ starts from the whole library, precompiled, which is several times faster than reading a
/// part of it. Source that will not compile so gets a second try with only what it includes.
fn compile_unit(
    toolchain: &Toolchain,
    stage: &Stage,
    (path, dialect): (&str, Dialect),
    object: &str,
) -> anyhow::Result<Ran> {
    let mut arguments = stage::flags(toolchain, dialect);
    // Such a name would be taken for an option.
    let path = if path.starts_with(['-', '@']) { format!("./{path}") } else { path.to_owned() };
    arguments.extend(["-c".to_owned(), path, format!("-o../output/{object}")]);
    if dialect == Dialect::Cpp {
        let library = ["-include-pch".to_owned(), format!("{SEEN_AT}/{PRECOMPILED}")];
        let library = library.map(|word| format!("-Xclang={word}"));
        let ran = stage.run(&toolchain.clang, &[&arguments[..], &library].concat())?;
        if ran.status.code() != Some(1) {
            return Ok(ran);
        }
        // Going on without the library would give other code than another machine's.
        let is_unusable =
            |line: &str| line.starts_with("fatal error: ") && !line.contains("too many");
        ensure!(!ran.log.lines().any(is_unusable), "clang cannot load its library: {}", ran.log);
    }
    stage.run(&toolchain.clang, &arguments)
}

fn link_arguments(
    toolchain: &Toolchain,
    support: &Support,
    dialect: Dialect,
    recipe: &Recipe,
) -> Vec<String> {
    let ours = |name: &str| support.folder().join(name).display().to_string();
    let mut all = vec![ours("runtime.o"), format!("-zstack-size={}", recipe.stack_mib << 20)];
    let mut words = vec!["--stack-first", "--export=__stack_pointer", "--threads=1", "--strip-all"];
    if dialect == Dialect::Cpp {
        all.push(ours("exceptions.o"));
        // The streams are most of a small program's size, and so of Cranelift's time.
        let mut lexemes = recipe.files.values().flat_map(|text| lex(text));
        if lexemes.any(|word| ["cin", "cout"].contains(&word.text)) {
            all.push(ours("streams.o"));
            all.extend(wrapped().map(|symbol| format!("--wrap=_ZNSt3__2{symbol}")));
        }
        words.extend(["-lc++", "-lc++abi"]);
    }
    words.extend(["-lc-printscan-long-double", "-lwasi-emulated-signal"]);
    words.extend(["-lwasi-emulated-process-clocks", "-lc", "-o", "../output/product"]);
    all.extend(words.into_iter().map(str::to_owned));
    all.extend(toolchain.libraries.iter().map(|folder| format!("-L{}", folder.display())));
    all.extend(toolchain.objects.iter().map(|object| object.display().to_string()));
    all
}

/// The functions in `std` that `templates/c/streams.cpp` stands in for, mangled.
fn wrapped() -> impl Iterator<Item = String> {
    let operators = |letter| {
        let stream = "streamIcNS_11char_traitsIcEEE";
        [format!("13basic_i{stream}rsER{letter}"), format!("13basic_o{stream}lsE{letter}")]
    };
    "ijlmxy".chars().flat_map(operators).chain(["8ios_base15sync_with_stdioEb".to_owned()])
}

/// Whether a mangled `symbol` is outside `namespace std`.
fn is_own(symbol: &str) -> bool {
    let name = symbol.strip_prefix("_Z").map(|name| name.trim_start_matches(['Z', 'N', 'K']));
    !name.is_some_and(|name| name.starts_with("St"))
}
