//! A field's programs, ready to be seated.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Program, Runner};
use crate::sandbox::{Compiled, Host, Linked};

/// A loaded module takes some of the 65,530 mappings that Linux allows a process, so the rest of
/// a large field is loaded heat by heat.
const KEPT_LOADED: usize = 4096;

pub enum Entrant<H: Host> {
    Loaded(Arc<Linked<H>>),
    Compiled(Compiled),
}

impl<H: Host> Entrant<H> {
    /// In the field's order.
    pub fn all(runner: &Runner, field: &[Program]) -> anyhow::Result<Vec<Self>> {
        let enter = |(place, program): (usize, &Program)| {
            let entrant = Self::Compiled(runner.sandbox.compile(&program.code)?);
            if place < KEPT_LOADED { entrant.module().map(Self::Loaded) } else { Ok(entrant) }
        };
        field.par_iter().enumerate().map(enter).collect()
    }

    pub fn module(&self) -> anyhow::Result<Arc<Linked<H>>> {
        match self {
            Self::Loaded(module) => Ok(module.clone()),
            Self::Compiled(code) => code.link().map(Arc::new),
        }
    }
}
