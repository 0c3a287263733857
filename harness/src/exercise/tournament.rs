//! Who meets whom in each round of a contest, latecomers included.

use super::Program;
use crate::base::luck::Luck;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Player<H> {
    /// By place in the field.
    Student(usize),
    House(H),
}

/// How a field is divided into heats. `H` names a house player.
#[derive(Debug, Clone, Copy)]
pub struct Draw<'a, H> {
    pub seed: u64,
    pub exercise: &'a str,
    pub house: &'a [H],
    /// Students in a heat. `None` sets each alone against all the house.
    pub heat_size: Option<usize>,
    /// House players beside them. A heat that is short of students has more.
    pub house_seats: usize,
}

impl<H: Copy + PartialEq> Draw<'_, H> {
    /// One round's heats, each in a random order of seats. Every student is in exactly one.
    pub fn heats(&self, round: u32, students: usize) -> Vec<Vec<Player<H>>> {
        let mut luck = Luck::new(self.seed, &[self.exercise, "draw", &round.to_string()]);
        let house = || Vec::from_iter(self.house.iter().copied().map(Player::House));
        let Some(heat_size) = self.heat_size else {
            // The same seats for everyone, so that the house alone decides the luck.
            let against_house = |student: usize| {
                let mut heat = house();
                heat.push(Player::Student(student));
                luck.clone().shuffle(&mut heat);
                heat
            };
            return (0..students).map(against_house).collect();
        };

        let mut order: Vec<Player<H>> = (0..students).map(Player::Student).collect();
        luck.shuffle(&mut order);
        let fill = |students: &[Player<H>]| {
            let mut house = house();
            luck.shuffle(&mut house);
            let everyone = students.iter().chain(house.iter().cycle());
            let mut heat: Vec<Player<H>> =
                everyone.take(heat_size + self.house_seats).copied().collect();
            luck.shuffle(&mut heat);
            heat
        };
        order.chunks(heat_size).map(fill).collect()
    }

    /// The seat of the student at `you`, and their heat. A newcomer stands in for a different
    /// student each round, so that over the rounds it meets the whole field alike.
    pub fn heat_of(
        &self,
        round: u32,
        students: usize,
        you: usize,
    ) -> anyhow::Result<(usize, Vec<Player<H>>)> {
        let stand_in =
            Luck::new(self.seed, &[self.exercise, "stand-in", &round.to_string()]).below(students);
        let drawn = Player::Student(if you < students { you } else { stand_in });
        let seated = |seats: Vec<Player<H>>| {
            Some((seats.iter().position(|player| *player == drawn)?, seats))
        };
        let found = self.heats(round, students).into_iter().find_map(seated);
        let (seat, mut seats) = found.ok_or_else(|| anyhow::anyhow!("this bot has no heat"))?;
        seats[seat] = Player::Student(you);
        Ok((seat, seats))
    }
}

/// A program's place in `field`. A newcomer's is the one after the last.
pub fn place(field: &[Program], program: &Program) -> usize {
    field.iter().position(|other| other.hash == program.hash).unwrap_or(field.len())
}
