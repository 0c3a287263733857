//! Expanding labels and sets into the actions that they stand for.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::eval::Globals;
use super::scope::{Meaning, Scope, Value};
use crate::lts::{Prefixes, Relabelling, Visibility, joined};
use crate::syntax::ast::{Domain, Hiding, Label, Pair, Part, Set};
use crate::{Error, Result, Span, limits};

/// Each action, with the scope that its variables give to what follows.
type Expansion<'m> = Vec<(String, Scope<'m>)>;

/// Whether a variable that a label binds may be read. In some places LTSA refuses.
#[derive(Clone, Copy, PartialEq)]
pub enum Variables {
    Usable,
    Unusable,
}

const SAME_LABEL: &str = "a range or set cannot depend on a variable of the same label: \
    bind it in an earlier action or an outer `forall`, or use a guard";
const PLAIN_SET: &str = "a set declaration, alphabet extension, hiding set or unindexed \
    `progress` cannot read its own variables: list the members";

impl<'m> Globals<'m> {
    pub fn expand(&self, label: &'m Label, scope: &Scope<'m>) -> Result<Expansion<'m>> {
        self.expand_with(label, scope, Variables::Usable)
    }

    pub fn actions(
        &self,
        label: &'m Label,
        scope: &Scope<'m>,
        variables: Variables,
    ) -> Result<Vec<String>> {
        Ok(self.expand_with(label, scope, variables)?.into_iter().map(|(text, _)| text).collect())
    }

    fn expand_with(
        &self,
        label: &'m Label,
        scope: &Scope<'m>,
        variables: Variables,
    ) -> Result<Expansion<'m>> {
        let mut found = vec![(String::new(), scope.clone())];
        let mut outside = scope.clone();
        for part in &label.parts {
            self.budget.work(1 + outside.len())?;
            found = self
                .extend(found, part, &outside, variables)
                .map_err(|error| error.within(label.span))?;
            if let Part::Each(Some(variable), _) = part {
                outside = outside.with(variable, Meaning::Unusable(SAME_LABEL))?;
            }
        }
        Ok(found)
    }

    /// Adds one part to each of the `stems`. Its domain sees only the scope `outside` the label.
    fn extend(
        &self,
        stems: Expansion<'m>,
        part: &'m Part,
        outside: &Scope<'m>,
        variables: Variables,
    ) -> Result<Expansion<'m>> {
        let mut members = Vec::new();
        if let Part::Each(_, domain) = part {
            members = self.members(domain, outside, variables)?;
            let count = stems.len().saturating_mul(members.len());
            limits::within(count, limits::LABELS, "actions in this label")?;
        }
        let mut longer = Vec::new();
        for (stem, scope) in stems {
            match part {
                Part::Word(word) => longer.push((joined(&stem, word, self.budget)?, scope)),
                Part::Value(expr) => {
                    let value = self.value(expr, &scope)?.to_string();
                    longer.push((joined(&stem, &value, self.budget)?, scope));
                }
                Part::Each(variable, _) => {
                    for member in &members {
                        let scope = match variable {
                            None => scope.clone(),
                            Some(name) => {
                                self.budget.keep(80 + member.len() + 8 * scope.len())?;
                                scope.with(name, meaning(member, variables))?
                            }
                        };
                        longer.push((joined(&stem, member, self.budget)?, scope));
                    }
                }
            }
        }
        Ok(longer)
    }

    fn members(
        &self,
        domain: &'m Domain,
        scope: &Scope<'m>,
        variables: Variables,
    ) -> Result<Vec<String>> {
        match domain {
            Domain::Set(set) => self.set(set, scope, variables),
            Domain::Difference(set, without) => {
                let mut members = self.set(set, scope, variables)?;
                let without: HashSet<_> =
                    self.set(without, scope, variables)?.into_iter().collect();
                members.retain(|member| !without.contains(member));
                Ok(members)
            }
            // The parser calls a name a range or a set only after its declaration.
            Domain::NamedRange(name) => self.numbers(self.ranges[&*name.text].clone(), name.span),
            Domain::Range(low, high) => {
                let range = self.number(low, scope)?..=self.number(high, scope)?;
                self.numbers(range, low.span.to(high.span))
            }
        }
    }

    fn numbers(&self, range: RangeInclusive<i32>, span: Span) -> Result<Vec<String>> {
        let (low, high) = (*range.start(), *range.end());
        if low > high {
            let cause = format!("the range {low}..{high} is empty");
            return Err(Error::at(span, cause, "mend its bounds, or guard it with `when` or `if`"));
        }
        let count = (high.abs_diff(low) as usize).saturating_add(1);
        limits::within(count, limits::RANGE, "values in this range").map_err(|e| e.within(span))?;
        self.budget.keep(count * 48)?;
        Ok(range.map(|number| number.to_string()).collect())
    }

    /// The members, each at its first place.
    pub fn set(
        &self,
        set: &'m Set,
        scope: &Scope<'m>,
        variables: Variables,
    ) -> Result<Vec<String>> {
        let labels = match set {
            Set::Listed(labels) => labels,
            Set::Named(name) => {
                let members = self.sets[&*name.text].iter();
                return members.map(|member| joined("", member, self.budget)).collect();
            }
        };
        let (mut members, mut seen) = (Vec::new(), HashSet::new());
        for label in labels {
            let actions = self.actions(label, scope, variables)?;
            members.extend(actions.into_iter().filter(|action| seen.insert(action.clone())));
            limits::within(members.len(), limits::LABELS, "actions in this set")
                .map_err(|error| error.within(label.span))?;
        }
        Ok(members)
    }

    pub fn visibility(&self, hiding: &'m Hiding, scope: &Scope<'m>) -> Result<Visibility> {
        let listed = Prefixes::new(self.set(&hiding.set, scope, Variables::Unusable)?);
        Ok(Visibility { listed, listed_are_visible: hiding.interface })
    }

    /// Adds `pairs` to the `relabelling`.
    pub fn relate(
        &self,
        pairs: &'m [Pair],
        scope: &Scope<'m>,
        relabelling: &mut Relabelling,
    ) -> Result<()> {
        for pair in pairs {
            match pair {
                Pair::Forall(indices, pairs) => {
                    for (_, scope) in self.expand(indices, scope)? {
                        self.relate(pairs, &scope, relabelling)?;
                    }
                }
                Pair::Rename { new, old } => {
                    for (new, scope) in self.expand(new, scope)? {
                        for (old, _) in self.expand(old, &scope)? {
                            relabelling.add(old, joined("", &new, self.budget)?);
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

fn meaning(member: &str, variables: Variables) -> Meaning {
    match variables {
        Variables::Usable => Meaning::Value(Value::of(member)),
        Variables::Unusable => Meaning::Unusable(PLAIN_SET),
    }
}
