//! A composite to the components that run side by side in it.

use std::rc::Rc;

use super::Compiler;
use super::labels::Variables;
use super::scope::Scope;
use crate::lts::{Prefixes, Relabelling, joined};
use crate::search::{Component, Composition, Preference};
use crate::syntax::ast::{Body, Composite, Modifiers, Operand, Term};
use crate::{Result, limits};

/// The components that one name stands for. Relabelling treats them as a whole.
pub type Group = Vec<Component>;

impl<'m> Compiler<'m> {
    /// What a composite brings to another that refers to it.
    pub(super) fn group(&mut self, composite: &'m Composite, scope: &Scope<'m>) -> Result<Group> {
        let composition = self.composition(composite, scope)?;
        if composition.preference.is_none() && composition.visibility.is_none() {
            return Ok(composition.components);
        }
        let name = composite.head.name.text.clone();
        Ok(vec![Component { name, lts: Rc::new(composition.build(self.budget)?) }])
    }

    /// Builds the composite only if a modifier needs all its transitions at once.
    pub(super) fn composition(
        &mut self,
        composite: &'m Composite,
        scope: &Scope<'m>,
    ) -> Result<Box<Composition>> {
        let mut groups = Vec::new();
        self.body(&composite.body, scope, &mut groups)?;
        self.assemble(composite, scope, groups)
    }

    // Kept out of line so that its locals are not on the stack during recursion.
    #[inline(never)]
    fn assemble(
        &self,
        composite: &'m Composite,
        scope: &Scope<'m>,
        groups: Vec<Group>,
    ) -> Result<Box<Composition>> {
        let (budget, modifiers) = (self.budget, composite.head.modifiers);
        let mut composition = Composition::of(groups.into_iter().flatten().collect());
        limits::within(composition.components.len(), limits::COMPONENTS, "processes in parallel")?;
        if let Some(priority) = &composite.priority {
            let listed =
                Prefixes::new(self.globals.set(&priority.set, scope, Variables::Usable)?);
            composition.preference = Some(Preference { listed, listed_first: priority.high });
        }
        if let Some(hiding) = &composite.hiding {
            composition.visibility = Some(self.globals.visibility(hiding, scope)?);
        }
        if modifiers == Modifiers::default() {
            return Ok(Box::new(composition));
        }
        let mut lts = composition.build(budget)?;
        if modifiers.minimal && !modifiers.deterministic {
            lts = lts.without_silent_choices(budget)?.minimised(budget)?;
        }
        if modifiers.deterministic || modifiers.property {
            lts = lts.determinised(budget)?;
        }
        if modifiers.property {
            lts = lts.completed(budget)?;
        }
        let name = composite.head.name.text.clone();
        Ok(Box::new(Composition::of(vec![Component { name, lts: Rc::new(lts) }])))
    }

    fn body(&mut self, body: &'m Body, scope: &Scope<'m>, groups: &mut Vec<Group>) -> Result<()> {
        self.deeper(|compiler| match body {
            Body::If(parts) => match (compiler.globals.holds(&parts.0, scope)?, &parts.2) {
                (true, _) => compiler.body(&parts.1, scope, groups),
                (false, Some(otherwise)) => compiler.body(otherwise, scope, groups),
                (false, None) => Ok(()),
            },
            Body::Forall(indices, body) => {
                let instances = compiler.globals.expand(indices, scope)?;
                instances.iter().try_for_each(|(_, scope)| compiler.body(body, scope, groups))
            }
            Body::Term(term) => {
                groups.extend(compiler.term(term, scope)?);
                limits::within(groups.len(), limits::COMPONENTS, "processes in parallel")
            }
        })
    }

    fn term(&mut self, term: &'m Term, scope: &Scope<'m>) -> Result<Vec<Group>> {
        let mut groups = Vec::new();
        match &term.prefix {
            None => self.operand(&term.operand, scope, &mut groups)?,
            Some(prefix) => {
                for (label, scope) in self.globals.expand(prefix, scope)? {
                    let first = groups.len();
                    self.operand(&term.operand, &scope, &mut groups)?;
                    self.prefix(&mut groups[first..], &[label], true)?;
                }
            }
        }
        if let Some(sharing) = &term.sharing {
            let labels = self.globals.actions(sharing, scope, Variables::Usable)?;
            self.prefix(&mut groups, &labels, false)?;
        }
        if !term.relabel.is_empty() {
            let mut relabelling = Relabelling::default();
            self.globals.relate(&term.relabel, scope, &mut relabelling)?;
            groups.iter_mut().try_for_each(|group| self.relabel(group, &relabelling))?;
        }
        Ok(groups)
    }

    fn operand(
        &mut self,
        operand: &'m Operand,
        scope: &Scope<'m>,
        groups: &mut Vec<Group>,
    ) -> Result<()> {
        match operand {
            Operand::Call(call) => self.call(call, scope).map(|group| groups.push(group)),
            Operand::Parallel(all) => {
                all.iter().try_for_each(|body| self.body(body, scope, groups))
            }
        }
    }

    /// A `copy` takes its label into its name, which tells it from the other copies.
    #[inline(never)]
    fn prefix(&self, groups: &mut [Group], labels: &[String], copy: bool) -> Result<()> {
        for component in groups.iter_mut().flatten() {
            component.lts = Rc::new(component.lts.prefixed(labels, self.budget)?);
            if copy {
                component.name = joined(&labels[0], &component.name, self.budget)?;
            }
        }
        Ok(())
    }

    /// Merging two labels of one group does not make its components synchronise on them.
    #[inline(never)]
    fn relabel(&self, group: &mut Group, relabelling: &Relabelling) -> Result<()> {
        let labels = group.iter().flat_map(|component| component.lts.alphabet());
        if group.len() > 1 && relabelling.merges_any(labels, self.budget)? {
            *group = vec![self.as_one(group)?];
        }
        for component in group {
            component.lts = Rc::new(component.lts.relabelled(relabelling, self.budget)?);
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn as_one(&self, group: &[Component]) -> Result<Component> {
        if let [only] = group {
            return Ok(only.clone());
        }
        let names: Vec<&str> = group.iter().take(3).map(|component| &*component.name).collect();
        let more = if group.len() > names.len() { " || ..." } else { "" };
        let name = format!("({:.200}{more})", names.join(" || "));
        Ok(Component { name, lts: Rc::new(Composition::of(group.to_vec()).build(self.budget)?) })
    }
}
