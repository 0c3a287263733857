//! Exercises in which a person can take a seat.

use super::console::User;
use super::scenes::Drawing;
use super::{Program, Runner};
use crate::results::Fault;

pub trait Playable {
    /// Whether a person plays alone.
    fn is_solo(&self) -> bool;

    /// Plays one game, and gives the fault by which a bot forfeited it, if one did.
    fn play(
        &self,
        runner: &Runner,
        challenge: Challenge,
        person: &mut dyn Person,
    ) -> anyhow::Result<Option<Fault>>;
}

#[derive(Clone, Copy)]
pub struct Challenge<'a> {
    /// Who takes every other seat.
    pub opponent: Opponent<'a>,
    pub seat: usize,
    pub case: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub enum Opponent<'a> {
    /// By name, or else the strongest.
    House(Option<&'a str>),
    Program(&'a Program),
}

pub trait Person: User {
    fn see(&mut self, picture: &Drawing);
}
