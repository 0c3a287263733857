//! A [`Model`] to transition systems.

mod composite;
mod draft;
mod eval;
mod labels;
mod primitive;
mod scope;
mod target;

use std::collections::HashMap;
use std::rc::Rc;

use composite::Group;
use eval::Globals;
use labels::Variables;
use scope::{Meaning, Scope, Value};
pub use target::Target;

use crate::error::suggest;
use crate::search::Component;
use crate::syntax::ast::{Call, Composite, Declaration, Head, Process};
use crate::{Budget, Error, Model, Note, Result, Role, limits};

#[derive(Clone, Copy)]
enum Definition<'m> {
    Process(&'m Process),
    Composite(&'m Composite),
}

/// A definition, with its defaults as they were where it stands.
#[derive(Clone)]
struct Known<'m> {
    definition: Definition<'m>,
    defaults: Rc<[Value]>,
}

/// Where a definition's name stands in the text, and its arguments.
type Instance = (usize, Vec<Value>);

struct Compiler<'m> {
    model: &'m Model,
    budget: &'m Budget,
    globals: Globals<'m>,
    processes: HashMap<&'m str, Known<'m>>,
    composites: HashMap<&'m str, Known<'m>>,
    compiled: HashMap<Instance, Group>,
    /// What is being compiled, outermost first.
    open: Vec<Instance>,
    depth: usize,
    warnings: Vec<Note>,
}

impl<'m> Known<'m> {
    fn head(&self) -> &'m Head {
        match self.definition {
            Definition::Process(process) => &process.head,
            Definition::Composite(composite) => &composite.head,
        }
    }

    fn bind(&self, arguments: Vec<Value>) -> Result<(Instance, Scope<'m>)> {
        let Head { name, parameters, .. } = self.head();
        let values = if arguments.is_empty() { self.defaults.to_vec() } else { arguments };
        if values.len() != parameters.len() {
            let (wanted, given) = (parameters.len(), values.len());
            let cause = format!("`{}` has {wanted} parameter(s), but is given {given}", name.text);
            return Err(Error::invalid(cause, "give all of its arguments, or none"));
        }
        let mut scope = Scope::default();
        for ((parameter, _), value) in parameters.iter().zip(&values) {
            scope = scope.with(parameter, Meaning::Value(value.clone()))?;
        }
        Ok(((name.span.start, values), scope))
    }
}

impl<'m> Compiler<'m> {
    fn new(model: &'m Model, overrides: &[(String, i32)], budget: &'m Budget) -> Result<Self> {
        let (constants, ranges, sets) = Default::default();
        let mut compiler = Self {
            model,
            budget,
            globals: Globals { budget, constants, ranges, sets },
            processes: HashMap::new(),
            composites: HashMap::new(),
            compiled: HashMap::new(),
            open: Vec::new(),
            depth: 0,
            warnings: Vec::new(),
        };
        for declaration in &model.declarations {
            compiler.declare(declaration, overrides)?;
        }
        Ok(compiler)
    }

    /// Evaluates on the spot, so that a declaration sees only those above it.
    fn declare(&mut self, declaration: &'m Declaration, overrides: &[(String, i32)]) -> Result<()> {
        let (globals, scope) = (&mut self.globals, &Scope::default());
        match declaration {
            Declaration::Const(name, expr) => {
                let value = match overrides.iter().rfind(|(constant, _)| *constant == name.text) {
                    Some((_, number)) => Value::Number(*number),
                    None => globals.value(expr, scope)?,
                };
                globals.constants.insert(&name.text, value);
            }
            Declaration::Range(name, low, high) => {
                let range = globals.number(low, scope)?..=globals.number(high, scope)?;
                globals.ranges.insert(&name.text, range);
            }
            Declaration::Set(name, set) => {
                let members = globals.set(set, scope, Variables::Unusable)?;
                globals.sets.insert(&name.text, members);
            }
            Declaration::Process(process) => {
                let known = self.know(Definition::Process(process), &process.head)?;
                self.processes.insert(&process.head.name.text, known);
            }
            Declaration::Composite(composite) => {
                let known = self.know(Definition::Composite(composite), &composite.head)?;
                self.composites.insert(&composite.head.name.text, known);
            }
            Declaration::Progress(_) => {}
        }
        Ok(())
    }

    fn know(&self, definition: Definition<'m>, head: &'m Head) -> Result<Known<'m>> {
        let value = |(_, default): &'m _| self.globals.value(default, &Scope::default());
        Ok(Known {
            definition,
            defaults: head.parameters.iter().map(value).collect::<Result<_>>()?,
        })
    }

    fn call(&mut self, call: &'m Call, scope: &Scope<'m>) -> Result<Group> {
        let name = call.name.text.as_str();
        let arguments = call.arguments.iter().map(|argument| self.globals.value(argument, scope));
        let arguments = arguments.collect::<Result<_>>()?;
        match self.processes.get(name).or(self.composites.get(name)).cloned() {
            Some(known) => self.instance(&known, arguments),
            None => Err(self.unknown_process(name)),
        }
        .map_err(|error| error.within(call.name.span))
    }

    fn instance(&mut self, known: &Known<'m>, arguments: Vec<Value>) -> Result<Group> {
        let (instance, scope) = known.bind(arguments)?;
        let name = &known.head().name;
        self.budget.work(16 + (self.open.len() + 16) * (1 + scope.len()))?;
        if !self.compiled.contains_key(&instance) {
            let is_process = matches!(known.definition, Definition::Process(_));
            if self
                .open
                .iter()
                .any(|open| *open == instance || (is_process && open.0 == instance.0))
            {
                let fix = "recur through a local process, or give a composite smaller arguments";
                return Err(Error::invalid(format!("`{}` contains itself", name.text), fix));
            }
            self.budget.keep(256 + 24 * scope.len())?;
            self.open.push(instance.clone());
            let group = self.deeper(|compiler| match known.definition {
                Definition::Composite(composite) => compiler.group(composite, &scope),
                Definition::Process(process) => {
                    let lts = Rc::new(compiler.primitive(process, &scope)?);
                    Ok(vec![Component { name: name.text.clone(), lts }])
                }
            });
            self.open.pop();
            self.compiled.insert(instance.clone(), group.map_err(|error| error.within(name.span))?);
        }
        let group = &self.compiled[&instance];
        self.budget.keep(group.iter().map(|component| 64 + component.name.len()).sum())?;
        Ok(group.clone())
    }

    fn unknown_process(&self, name: &str) -> Error {
        let is = |role| self.model.names(role).any(|known| known == name);
        let fix = if is(Role::Skipped) {
            "constraints, assertions and imports are not compiled: write it as a `property`".into()
        } else if is(Role::Local) {
            "it is local to another process: end the definition above it with `.`, not `,`".into()
        } else {
            let known = self.processes.keys().chain(self.composites.keys());
            suggest(name, known.copied(), "define it, or check the spelling")
        };
        Error::invalid(format!("there is no process `{name}`"), fix)
    }

    /// Every recursion of the compiler passes through here, which bounds the stack.
    fn deeper<T>(&mut self, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == limits::DEPTH {
            let cause = format!("definitions are nested more than {} deep", limits::DEPTH);
            return Err(Error::too_large(cause, "give the recursion an `if` that ends it"));
        }
        self.budget.work(4)?;
        self.depth += 1;
        let compiled = compile(self);
        self.depth -= 1;
        compiled
    }
}
