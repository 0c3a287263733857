//! Who meets whom in a round.

use super::house::House;
use super::settings::{Opponents, Settings};
use crate::luck::Luck;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Player {
    /// By place in the field.
    Student(usize),
    House(House),
}

/// One round's heats, each in a random order of seats. Every student is in exactly one.
pub fn heats(
    seed: u64,
    exercise: &str,
    round: u32,
    students: usize,
    settings: &Settings,
) -> Vec<Vec<Player>> {
    let mut luck = Luck::new(seed, &[exercise, "draw", &round.to_string()]);
    if settings.opponents == Opponents::House {
        // The same seats for everyone, so that the house alone decides the luck.
        let against_house = |student: usize| {
            let mut heat: Vec<Player> = House::ALL.map(Player::House).into();
            heat.push(Player::Student(student));
            luck.clone().shuffle(&mut heat);
            heat
        };
        return (0..students).map(against_house).collect();
    }
    let mut order: Vec<Player> = (0..students).map(Player::Student).collect();
    luck.shuffle(&mut order);
    let fill = |students: &[Player]| {
        let mut house = House::ALL.map(Player::House);
        luck.shuffle(&mut house);
        let everyone = students.iter().chain(house.iter().cycle());
        let mut heat: Vec<Player> = everyone.take(settings.heat_size + 1).copied().collect();
        luck.shuffle(&mut heat);
        heat
    };
    order.chunks(settings.heat_size).map(fill).collect()
}
