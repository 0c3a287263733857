//! Our own failures, each tied to the module that met it, so that a contest can go on without it.

use std::sync::Arc;

/// The sandbox could not load or run one module.
#[derive(Debug, thiserror::Error)]
#[error("wasmtime: {cause}")]
pub struct ModuleFailure {
    /// Of the module's wasm.
    pub hash: Arc<str>,
    cause: String,
}

impl ModuleFailure {
    pub(super) fn of(hash: &Arc<str>, error: wasmtime::Error) -> anyhow::Error {
        Self { hash: hash.clone(), cause: format!("{error:#}") }.into()
    }
}
