//! The referee, which also sets each case's target. Students never see this folder.

use botmark_sdk::game::*;
use rules::{Move, Town, View, distance, legs, length};

/// One case, and the route once it has been played.
pub struct State(View);

impl Game for State {
    type View = View;
    type Move = Move;

    fn new(setup: &Setup, _: &mut Dice) -> Self {
        let number = |word: &str| word.parse::<f64>().expect("a case holds only numbers");
        let numbers: Vec<f64> = setup.case().split_whitespace().map(number).collect();
        assert!(numbers.len() >= 6 && numbers.len() % 2 == 0, "a case is 3 or more lines of `x y`");
        let towns = numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect();
        Self(View { towns, route: Vec::new() })
    }

    fn turn(&self) -> Turn {
        match self.0.route.is_empty() {
            true => Turn::Of(0),
            false => Turn::Over(vec![length(&self.0.towns, &self.0.route)]),
        }
    }

    fn view(&self, _seat: usize) -> View {
        self.0.clone()
    }

    fn play(&mut self, _seat: usize, route: Move, _: &mut Dice) -> Result<(), String> {
        let (mut visited, towns) = (route.clone(), self.0.towns.len());
        visited.sort_unstable();
        if !visited.into_iter().eq(0..towns) {
            return Err(format!("a route has each of the towns 0 to {} once", towns - 1));
        }
        self.0.route = route;
        Ok(())
    }

    fn target(&self) -> Option<Target> {
        let full = length(&self.0.towns, &good_route(&self.0.towns));
        Some(Target { zero: 1.5 * full, full })
    }

    fn draw(view: &View) -> Picture {
        let mut picture = Picture::new(110.0, 110.0);
        for (from, to) in legs(&view.towns, &view.route) {
            picture.line(from.0 + 5.0, from.1 + 5.0, to.0 + 5.0, to.1 + 5.0, Colour::Blue);
        }
        for (number, (x, y)) in view.towns.iter().enumerate() {
            picture.circle(x + 5.0, y + 5.0, 1.8, Colour::Yellow);
            picture.text(x + 5.0, y + 5.0, 2.2, Colour::Black, number);
        }
        picture
    }
}

/// Adds the towns one by one, the furthest from the route first, each where it costs least.
fn good_route(towns: &[Town]) -> Move {
    let mut route = vec![0];
    let mut gaps: Vec<f64> = towns.iter().map(|&town| distance(town, towns[0])).collect();
    let mut left: Vec<usize> = (1..towns.len()).collect();
    loop {
        left.sort_by(|&a, &b| gaps[a].total_cmp(&gaps[b]));
        let Some(next) = left.pop() else { return route };
        let via = towns[next];
        let detour = |(from, to)| distance(from, via) + distance(via, to) - distance(from, to);
        let detours = legs(towns, &route).map(detour).enumerate();
        let leg = detours.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(leg, _)| leg);
        route.insert(leg + 1, next);
        left.iter().for_each(|&town| gaps[town] = gaps[town].min(distance(towns[town], via)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_target_goes_round_a_square_and_no_town_may_be_missed() {
        let mut dice = Dice::new(0);
        let mut game = State::new(&Setup::new(1).with_case("0 0\n9 9\n0 9\n9 0"), &mut dice);
        assert_eq!(game.target(), Some(Target { zero: 54.0, full: 36.0 }));
        assert!(game.play(0, vec![0, 1, 2, 2], &mut dice).is_err());
    }
}
