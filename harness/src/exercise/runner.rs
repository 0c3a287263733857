//! The machinery that every exercise is built and run with.

use std::path::Path;
use std::sync::Arc;

use crate::base::cache::Cache;
use crate::language::rust::build::{Compiler, Toolchain};
use crate::sandbox::Sandbox;

pub struct Runner {
    pub compiler: Compiler,
    pub sandbox: Sandbox,
    pub cache: Arc<Cache>,
    pub seed: u64,
}

impl Runner {
    pub fn new(course: &Path, seed: u64, cache: Cache) -> Self {
        let cache = Arc::new(cache);
        let compiler = Compiler::new(Toolchain::find(course), cache.clone());
        Self { compiler, sandbox: Sandbox::new(cache.clone()), cache, seed }
    }
}
