//! Running components side by side: building their product, or checking it as it is found.

mod moves;
mod product;
mod progress;
mod space;
mod store;
mod terminal;

use std::rc::Rc;

use product::Product;
pub(crate) use progress::ProgressTest;
use space::Space;
pub(crate) use store::Store;

use crate::lts::{Prefixes, Visibility};
use crate::{Budget, Error, Lts, Note, Result, Trace};

#[derive(Clone)]
pub(crate) struct Component {
    pub name: String,
    pub lts: Rc<Lts>,
}

/// `<<` if the listed actions come first, `>>` if all others do.
pub(crate) struct Preference {
    pub listed: Prefixes,
    pub listed_first: bool,
}

pub(crate) struct Composition {
    pub components: Vec<Component>,
    pub preference: Option<Preference>,
    pub visibility: Option<Visibility>,
}

/// A compiled process, whose states have not been searched yet.
pub struct System {
    pub(crate) composition: Composition,
    pub(crate) tests: Vec<ProgressTest>,
    /// References that mean ERROR because nothing has that name.
    pub warnings: Vec<Note>,
}

/// How far to search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// Until a deadlock or a violation is found.
    FirstFault,
}

/// Traces are shortest ones. They show by name the actions that the checked process itself hides.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    /// If not, the counts are of what was seen, and there may be other faults.
    pub complete: bool,
    pub states: usize,
    pub transitions: u64,
    pub deadlock: Option<Trace>,
    pub violation: Option<Violation>,
    /// `None` if the search is not complete, or if ERROR is reachable, when it has no meaning.
    pub starvation: Option<Vec<Starvation>>,
}

/// A way to ERROR.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// The component that gets there.
    pub process: String,
    pub trace: Trace,
}

/// A set of states that cannot be left, in which some progress tests fail.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Starvation {
    pub tests: Vec<String>,
    pub trace: Trace,
    /// All that can still happen.
    pub actions: Vec<String>,
}

/// Calls a function that is generic over the words in a key, which keeps small keys in registers.
macro_rules! at_width {
    ($product:expr, $function:ident $arguments:tt) => {
        match $product.width {
            1 => $function::<1> $arguments,
            2 => $function::<2> $arguments,
            3..=4 => $function::<4> $arguments,
            5..=16 => $function::<16> $arguments,
            17..=256 => $function::<256> $arguments,
            _ => Err(Error::too_large("one state takes more than 2 KiB", "use fewer processes")),
        }
    };
}

impl Composition {
    pub fn of(components: Vec<Component>) -> Self {
        Self { components, preference: None, visibility: None }
    }

    pub fn build(&self, budget: &Budget) -> Result<Lts> {
        let product = Product::new(self, budget)?;
        self.hide(at_width!(product, build(&product, budget))?, budget)
    }

    fn hide(&self, lts: Lts, budget: &Budget) -> Result<Lts> {
        match &self.visibility {
            // The hidden transitions are silent already, but their labels must go too.
            Some(visibility) => lts.hidden(visibility, budget),
            None => Ok(lts),
        }
    }
}

impl System {
    /// Looks for deadlock, ERROR and starvation, without storing transitions.
    pub fn check(&self, extent: Extent, budget: &Budget) -> Result<Report> {
        let product = Product::new(&self.composition, budget)?;
        at_width!(product, check(&product, &self.tests, extent, None, budget))
    }

    /// Stores every transition.
    pub fn build(&self, budget: &Budget) -> Result<Lts> {
        self.composition.build(budget)
    }

    /// A whole [`check`](Self::check) and a [`build`](Self::build), in one search.
    pub fn check_and_build(&self, budget: &Budget) -> Result<(Report, Lts)> {
        let product = Product::new(&self.composition, budget)?;
        let mut lts = Lts::over(product.labels.clone());
        let record = Some(&mut lts);
        let report =
            at_width!(product, check(&product, &self.tests, Extent::Whole, record, budget))?;
        Ok((report, self.composition.hide(lts, budget)?))
    }

    /// The processes that run side by side. Each takes part in every action that it knows.
    pub fn components(&self) -> impl Iterator<Item = &Lts> {
        self.composition.components.iter().map(|component| &*component.lts)
    }

    /// Undoes a composite's own hiding, unless it has a modifier.
    pub fn reveal(&mut self) {
        self.composition.visibility = None;
    }

    /// Replaces the model's progress tests. Each is a name, and labels of which one must recur.
    pub fn require_progress(&mut self, tests: Vec<(String, Vec<String>)>) {
        let test = |(name, wanted)| ProgressTest { name, condition: None, wanted };
        self.tests = tests.into_iter().map(test).collect();
    }
}

#[inline(never)]
fn build<const W: usize>(product: &Product, budget: &Budget) -> Result<Lts> {
    let mut lts = Lts::over(product.labels.clone());
    Space::<W>::new(product, budget).explore(Extent::Whole, Some(&mut lts))?;
    Ok(lts)
}

#[inline(never)]
fn check<const W: usize>(
    product: &Product,
    tests: &[ProgressTest],
    extent: Extent,
    record: Option<&mut Lts>,
    budget: &Budget,
) -> Result<Report> {
    let mut space = Space::<W>::new(product, budget);
    space.explore(extent, record)?;
    let mut violation = None;
    if let Some((state, action)) = space.violation {
        let mut trace = space.trace_to(state)?;
        trace.push(product.labels[action as usize].clone());
        violation =
            Some(Violation { process: product.culprit(&space.store.key(state), action), trace });
    }
    let judge_progress = space.is_complete() && violation.is_none();
    Ok(Report {
        complete: space.is_complete(),
        states: space.store.len(),
        transitions: space.transitions,
        deadlock: space.deadlock.map(|state| space.trace_to(state)).transpose()?,
        violation,
        starvation: judge_progress.then(|| progress::starvation(&mut space, tests)).transpose()?,
    })
}
