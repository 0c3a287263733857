//! A primitive process to its transition system.

use std::collections::HashMap;

use super::Compiler;
use super::draft::Draft;
use super::labels::Variables;
use super::scope::Scope;
use crate::lts::{ERROR, Lts, Relabelling, joined};
use crate::syntax::Name;
use crate::syntax::ast::{Call, Choice, Expr, Local, Process};
use crate::{Error, Note, Result};

/// How many undefined references are pointed out.
const MOST_WARNINGS: usize = 20;

struct Unfolding<'m> {
    draft: Draft<'m>,
    /// The node of each local process, by a key such as `Count.2`.
    locals: HashMap<String, u32>,
}

impl<'m> Compiler<'m> {
    pub(super) fn primitive(&mut self, process: &'m Process, scope: &Scope<'m>) -> Result<Lts> {
        let (draft, start) = self.unfold(process, scope)?;
        self.finish(process, scope, *draft, start)
    }

    fn unfold(&mut self, process: &'m Process, scope: &Scope<'m>) -> Result<(Box<Draft<'m>>, u32)> {
        let mut unfolding = Unfolding { draft: Draft::new(self.budget), locals: HashMap::new() };
        let mut bodies = Vec::new();
        for local in &process.locals {
            let instances = match &local.indices {
                Some(indices) => self.globals.expand(indices, scope)?,
                None => vec![(String::new(), scope.clone())],
            };
            for (indices, scope) in instances {
                let key = joined(&local.name.text, &indices, self.budget)?;
                if unfolding.locals.contains_key(&key) {
                    let cause = format!("`{}` is defined twice", as_written(&key));
                    let fix = "rename one, or give them indices that do not overlap";
                    return Err(Error::at(local.name.span, cause, fix));
                }
                let node = unfolding.draft.node()?;
                unfolding.locals.insert(key, node);
                bodies.push((node, &local.body, scope));
            }
        }
        for (node, body, scope) in &bodies {
            let state = self.local(body, scope, &mut unfolding)?;
            unfolding.draft.alias(*node, state);
        }
        Ok((Box::new(unfolding.draft), bodies[0].0))
    }

    // Kept out of line so that its locals are not on the stack during recursion.
    #[inline(never)]
    fn finish(
        &self,
        process: &'m Process,
        scope: &Scope<'m>,
        mut draft: Draft,
        start: u32,
    ) -> Result<Lts> {
        let (budget, modifiers) = (self.budget, process.head.modifiers);
        if let Some(extension) = &process.extension {
            for label in self.globals.set(extension, scope, Variables::Unusable)? {
                draft.alphabet.action(label);
            }
        }
        let (mut lts, start) = draft.finish(start)?;
        if !process.relabel.is_empty() {
            let mut relabelling = Relabelling::default();
            self.globals.relate(&process.relabel, scope, &mut relabelling)?;
            lts = lts.relabelled(&relabelling, budget)?;
        }
        if let Some(hiding) = &process.hiding {
            lts = lts.hidden(&self.globals.visibility(hiding, scope)?, budget)?;
        }
        if modifiers.property
            && let Some(label) = lts.undetermined_action()
        {
            let name = &process.head.name.text;
            return Err(Error::invalid(
                format!("the property `{name}` is not deterministic, because of `{label}`"),
                "give each action one outcome in each state, and hide nothing",
            ));
        }
        lts = lts.reachable_from(start, budget)?;
        if modifiers.property {
            lts = lts.completed(budget)?;
        }
        if modifiers.minimal {
            lts = lts.minimised(budget)?;
        }
        if modifiers.deterministic {
            lts = lts.determinised(budget)?;
        }
        Ok(lts)
    }

    /// The node at which `local` starts.
    fn local(&mut self, local: &'m Local, scope: &Scope<'m>, into: &mut Unfolding) -> Result<u32> {
        self.deeper(|compiler| match local {
            Local::Reference { after, name, indices } => {
                let last = compiler.reference(name, indices, scope, into)?;
                after
                    .iter()
                    .try_rfold(last, |then, call| compiler.sequence(call, scope, then, into))
            }
            Local::If(parts) => match (compiler.globals.holds(&parts.0, scope)?, &parts.2) {
                (true, _) => compiler.local(&parts.1, scope, into),
                (false, Some(otherwise)) => compiler.local(otherwise, scope, into),
                (false, None) => Ok(Draft::STOP),
            },
            Local::Choices(choices) => {
                let state = into.draft.node()?;
                for choice in choices {
                    let guard = choice.guard.as_ref();
                    if guard.map_or(Ok(true), |guard| compiler.globals.holds(guard, scope))? {
                        compiler.choice(state, choice, scope, into)?;
                    }
                }
                Ok(state)
            }
        })
    }

    /// Each action leads to a state of its own, even where two could have shared one.
    fn choice(
        &mut self,
        state: u32,
        choice: &'m Choice,
        scope: &Scope<'m>,
        into: &mut Unfolding,
    ) -> Result<()> {
        let mut frontier = vec![(state, scope.clone())];
        for (position, label) in choice.actions.iter().enumerate() {
            if frontier.is_empty() {
                break;
            }
            for (from, scope) in std::mem::take(&mut frontier) {
                for (action, scope) in self.globals.expand(label, &scope)? {
                    let to = if position + 1 == choice.actions.len() {
                        self.local(&choice.then, &scope, into)?
                    } else {
                        let fresh = into.draft.node()?;
                        frontier.push((fresh, scope));
                        fresh
                    };
                    into.draft.edge(from, action, to);
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn reference(
        &mut self,
        name: &Name,
        indices: &'m [Expr],
        scope: &Scope<'m>,
        within: &Unfolding,
    ) -> Result<u32> {
        let mut key = name.text.clone();
        for index in indices {
            key = joined(&key, &self.globals.value(index, scope)?.to_string(), self.budget)?;
        }
        self.budget.work(4 + key.len() / 8)?;
        Ok(match key.as_str() {
            "STOP" => Draft::STOP,
            "END" => Draft::END,
            "ERROR" => ERROR,
            _ => within.locals.get(&key).copied().unwrap_or_else(|| self.undefined(name, &key)),
        })
    }

    fn undefined(&mut self, name: &Name, key: &str) -> u32 {
        let span = Some(name.span);
        if self.warnings.len() < MOST_WARNINGS && self.warnings.iter().all(|note| note.span != span)
        {
            let fix = if key != name.text {
                "if that is not meant, guard the action with `when`, or widen the range"
            } else {
                "a process can go on only to its own local processes, which are joined by commas"
            };
            let cause = format!("`{}` is not defined here, so it means ERROR", as_written(key));
            self.warnings.push(Note { span, cause, fix: fix.to_owned() });
        }
        ERROR
    }

    fn sequence(
        &mut self,
        call: &'m Call,
        scope: &Scope<'m>,
        then: u32,
        into: &mut Unfolding,
    ) -> Result<u32> {
        let group = self.call(call, scope)?;
        let process = self.as_one(&group)?.lts;
        let end = process.end.ok_or_else(|| {
            let cause = format!("`{}` never reaches END, so nothing can follow it", call.name.text);
            Error::at(call.name.span, cause, "make it finish with `END`")
        })?;
        into.draft.insert(&process, end, then)
    }
}

/// `Count.2` as `Count[2]`.
fn as_written(key: &str) -> String {
    let mut parts = key.split('.');
    let name = parts.next().unwrap_or_default().to_owned();
    parts.fold(name, |written, index| format!("{written}[{index}]"))
}
