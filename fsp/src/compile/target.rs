//! Choosing what to compile, and making it a [`System`].

use super::labels::Variables;
use super::scope::{Scope, Value};
use super::{Compiler, Definition};
use crate::error::suggest;
use crate::lts::joined;
use crate::search::{Composition, ProgressTest};
use crate::syntax::ast::{Declaration, Progress};
use crate::{Budget, Error, Model, Result, Role, System};

/// All the processes side by side, in a text with no composite.
const DEFAULT: &str = "DEFAULT";

/// Which process of a model to compile, and with what values.
#[derive(Debug, Clone, Default)]
pub struct Target {
    pub name: String,
    /// For all its parameters, or empty for their defaults.
    pub arguments: Vec<i32>,
    /// These replace the values that the text gives.
    pub constants: Vec<(String, i32)>,
}

impl Target {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

impl Model {
    /// The last composite that nothing uses, or else the only process, or else `DEFAULT`.
    pub fn main_process(&self) -> &str {
        let processes: Vec<&str> = self.names(Role::Process).collect();
        let composite = self.roots().pop().or_else(|| self.names(Role::Composite).last());
        composite.unwrap_or(if let [only] = processes[..] { only } else { DEFAULT })
    }

    /// The value of a constant that is a number, with `constants` replacing those of the text.
    pub fn constant(
        &self,
        name: &str,
        constants: &[(String, i32)],
        budget: &Budget,
    ) -> Result<Option<i32>> {
        Ok(match Compiler::new(self, constants, budget)?.globals.constants.get(name) {
            Some(Value::Number(number)) => Some(*number),
            _ => None,
        })
    }

    /// Compiles the target and what it uses. Mistakes of meaning elsewhere go unnoticed.
    pub fn compile(&self, target: &Target, budget: &Budget) -> Result<System> {
        for (name, _) in &target.constants {
            if !self.names(Role::Const).any(|known| known == name) {
                let fix = suggest(name, self.names(Role::Const), "declare it with `const`");
                return Err(Error::invalid(format!("the model has no constant `{name}`"), fix));
            }
        }
        let mut compiler = Compiler::new(self, &target.constants, budget)?;
        let composition = compiler.target(target)?;
        let mut tests = Vec::new();
        for declaration in &self.declarations {
            if let Declaration::Progress(progress) = declaration {
                compiler.progress(progress, &mut tests)?;
            }
        }
        Ok(System { composition, tests, warnings: compiler.warnings })
    }
}

impl<'m> Compiler<'m> {
    fn target(&mut self, target: &Target) -> Result<Composition> {
        let name = target.name.as_str();
        let arguments: Vec<Value> = target.arguments.iter().copied().map(Value::Number).collect();
        match self.composites.get(name).or(self.processes.get(name)).cloned() {
            Some(known) => {
                let span = known.head().name.span;
                let (_, scope) =
                    known.bind(arguments.clone()).map_err(|error| error.within(span))?;
                match known.definition {
                    Definition::Composite(composite) => {
                        self.composition(composite, &scope).map(|c| *c)
                    }
                    Definition::Process(_) => self.instance(&known, arguments).map(Composition::of),
                }
                .map_err(|error| error.within(span))
            }
            None if self.processes.is_empty() && self.composites.is_empty() => {
                Err(Error::invalid("the model defines no process", "add one: `P = (a -> P).`"))
            }
            None if name == DEFAULT && self.composites.is_empty() => {
                let mut components = Vec::new();
                for name in self.model.names(Role::Process) {
                    components.extend(self.instance(&self.processes[name].clone(), Vec::new())?);
                }
                Ok(Composition::of(components))
            }
            None => Err(self.unknown_process(name)),
        }
    }

    fn progress(&self, progress: &'m Progress, tests: &mut Vec<ProgressTest>) -> Result<()> {
        let (instances, variables) = match &progress.indices {
            Some(indices) => (self.globals.expand(indices, &Scope::default())?, Variables::Usable),
            None => (vec![(String::new(), Scope::default())], Variables::Unusable),
        };
        for (indices, scope) in instances {
            let actions = |label| self.globals.actions(label, &scope, variables);
            tests.push(ProgressTest {
                name: joined(&progress.name.text, &indices, self.budget)?,
                condition: progress.condition.as_ref().map(actions).transpose()?,
                wanted: actions(&progress.wanted)?,
            });
        }
        Ok(())
    }
}
