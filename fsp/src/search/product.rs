//! Tables that give the transitions of a composition without storing them.
//!
//! A state is its components' states, packed into words. Each action has one *leader*, the
//! component that offers it most rarely, and is tried only when its leader offers it. The other
//! components that know the action *follow*.

use std::ops::Range;

use super::{Component, Composition};
use crate::lts::{Alphabet, ERROR, Lts, TAU};
use crate::{Budget, Result};

/// In a column: the follower refuses the action.
pub const REFUSES: u32 = ERROR - 1;
/// In a column: the follower has several outcomes.
pub const SEVERAL: u32 = ERROR - 2;
/// The bit of the first word that is set in the one END state, and in no other.
pub const ENDED: u64 = 1;
/// Entries in all columns together. Past this, followers search their transitions.
const COLUMN_ROOM: usize = 1 << 22;

/// Where one component's state lies in a key.
#[derive(Clone, Copy)]
pub struct Field {
    word: u32,
    shift: u32,
    mask: u64,
}

impl Field {
    #[inline]
    pub fn get<const W: usize>(self, key: &[u64; W]) -> u32 {
        ((key[self.word as usize % W] >> self.shift) & self.mask) as u32
    }

    #[inline]
    pub fn set<const W: usize>(self, key: &mut [u64; W], state: u32) {
        let word = &mut key[self.word as usize % W];
        *word = *word & !(self.mask << self.shift) | (u64::from(state) & self.mask) << self.shift;
    }
}

pub struct Leader {
    pub field: Field,
    /// State `s` offers `offers[rows[s]..rows[s + 1]]`.
    pub rows: Vec<u32>,
    pub offers: Vec<Offer>,
}

pub struct Offer {
    pub action: u32,
    pub to: u32,
    pub followers: Range<u32>,
}

pub struct Follower<'c> {
    pub field: Field,
    /// The outcome in each state. Empty if there was no room.
    pub column: Box<[u32]>,
    pub lts: &'c Lts,
    /// In the numbering of `lts`.
    pub action: u32,
}

impl Follower<'_> {
    pub fn search(&self, state: u32) -> u32 {
        match self.lts.edges_on(state, self.action) {
            [] => REFUSES,
            [only] => only.to,
            _ => SEVERAL,
        }
    }
}

pub struct Product<'c> {
    pub components: &'c [Component],
    /// By component.
    pub fields: Vec<Field>,
    /// Words in a key.
    pub width: usize,
    pub labels: Vec<String>,
    /// By action: itself, or `TAU` if it is hidden.
    pub shown: Vec<u32>,
    /// By action: whether it rules out the actions that are not. Empty without a priority.
    pub urgent: Vec<bool>,
    pub leaders: Vec<Leader>,
    pub followers: Vec<Follower<'c>>,
    /// Where the components that have an END must be. Empty if the product cannot terminate.
    pub ends: Vec<(Field, u32)>,
    /// Whether one state may be given the same transition twice.
    pub may_repeat: bool,
}

impl<'c> Product<'c> {
    pub fn new(composition: &'c Composition, budget: &Budget) -> Result<Self> {
        let components = &composition.components[..];
        let mut alphabet = Alphabet::default();
        let mut actions = Vec::new();
        for Component { lts, .. } in components {
            budget.keep(2 * lts.bytes())?;
            actions.push(alphabet.adopt(lts));
        }
        let labels = alphabet.into_labels();
        let (mut shown, mut urgent) = (Vec::from_iter(0..labels.len() as u32), Vec::new());
        for (label, shown) in labels.iter().zip(&mut shown) {
            if let Some(visibility) = &composition.visibility
                && !visibility.shows(label, budget)?
            {
                *shown = TAU;
            }
            if let Some(preference) = &composition.preference {
                urgent.push(preference.listed.covers(label, budget)? == preference.listed_first);
            }
        }
        let (fields, width) = lay_out(components);
        let mut product = Self {
            components,
            width,
            shown,
            urgent,
            leaders: Vec::new(),
            followers: Vec::new(),
            ends: ends(components, &fields, &actions, labels.len()),
            may_repeat: composition.visibility.is_some()
                || components.iter().any(|component| component.lts.undetermined_action().is_some()),
            fields,
            labels,
        };
        product.assign_roles(&actions, budget)?;
        Ok(product)
    }

    fn assign_roles(&mut self, actions: &[Vec<u32>], budget: &Budget) -> Result<()> {
        // By action: (how often it is offered, component, the component's own number for it).
        let mut parties = vec![Vec::new(); self.labels.len()];
        for (index, Component { lts, .. }) in self.components.iter().enumerate() {
            let mut counts = vec![0u64; lts.labels.len()];
            lts.state_ids().flat_map(|s| lts.edges(s)).for_each(|e| counts[e.action as usize] += 1);
            for (own, count) in counts.into_iter().enumerate().skip(1) {
                let share = (count << 24) / lts.states() as u64;
                parties[actions[index][own] as usize].push((share, index, own as u32));
            }
        }
        let mut room = COLUMN_ROOM;
        let mut followers = Vec::new();
        for party in &mut parties {
            party.sort_unstable();
            let first = self.followers.len() as u32;
            for &(_, index, action) in party.iter().skip(1) {
                let lts = &*self.components[index].lts;
                let field = self.fields[index];
                let mut follower = Follower { field, column: Box::default(), lts, action };
                if lts.states() <= room {
                    room -= lts.states();
                    budget.work(lts.states())?;
                    follower.column = lts.state_ids().map(|state| follower.search(state)).collect();
                }
                self.followers.push(follower);
            }
            followers.push(first..self.followers.len() as u32);
        }
        for (index, Component { lts, .. }) in self.components.iter().enumerate() {
            let mut leader =
                Leader { field: self.fields[index], rows: vec![0], offers: Vec::new() };
            for state in lts.state_ids() {
                for edge in lts.edges(state) {
                    let action = actions[index][edge.action as usize];
                    if action == TAU || parties[action as usize][0].1 == index {
                        let followers = followers[action as usize].clone();
                        leader.offers.push(Offer { action, to: edge.to, followers });
                    }
                }
                leader.rows.push(leader.offers.len() as u32);
            }
            if !leader.offers.is_empty() {
                self.leaders.push(leader);
            }
        }
        Ok(())
    }
}

/// Gives each component just the bits it needs, within one word.
fn lay_out(components: &[Component]) -> (Vec<Field>, usize) {
    let (mut word, mut shift) = (0, 1);
    let mut fields = Vec::new();
    for component in components {
        let bits = component.lts.states().next_power_of_two().trailing_zeros();
        if shift + bits > u64::BITS {
            (word, shift) = (word + 1, 0);
        }
        fields.push(Field { word, shift: shift % u64::BITS, mask: (1 << bits) - 1 });
        shift += bits;
    }
    (fields, word as usize + 1)
}

/// A product can terminate if its terminating components between them know every action.
fn ends(
    components: &[Component],
    fields: &[Field],
    actions: &[Vec<u32>],
    count: usize,
) -> Vec<(Field, u32)> {
    let mut known = vec![false; count];
    for (component, actions) in components.iter().zip(actions) {
        if component.lts.end.is_some_and(|end| end != 0) {
            actions.iter().for_each(|&action| known[action as usize] = true);
        }
    }
    if known.contains(&false) {
        return Vec::new();
    }
    let ends = components.iter().zip(fields);
    ends.filter_map(|(component, &field)| Some((field, component.lts.end?))).collect()
}
