//! The auctioneer, who alone knows every bidder's values. Students never see this folder.

use botmark_sdk::game::*;
use rules::{HIGHEST, Move, Sale, View};

/// One auction.
pub struct State {
    lots_left: usize,
    /// By seat, as are the profits.
    worths: Vec<u32>,
    profits: Vec<i32>,
    /// This turn's, each with its seat.
    bids: Vec<(u32, usize)>,
    last: Option<Sale>,
}

fn draw_worths(seats: usize, dice: &mut Dice) -> Vec<u32> {
    (0..seats).map(|_| 1 + dice.below(HIGHEST as usize) as u32).collect()
}

impl Game for State {
    type View = View;
    type Move = Move;

    fn new(setup: &Setup, dice: &mut Dice) -> Self {
        Self {
            lots_left: setup.setting("lots"),
            worths: draw_worths(setup.seats(), dice),
            profits: vec![0; setup.seats()],
            bids: Vec::new(),
            last: None,
        }
    }

    fn turn(&self) -> Turn {
        match self.lots_left {
            0 => Turn::Over(self.profits.iter().map(|&profit| profit.into()).collect()),
            _ => Turn::Together((0..self.profits.len()).collect()),
        }
    }

    fn view(&self, seat: usize) -> View {
        let (worth, profit) = (self.worths[seat], self.profits[seat]);
        View { seat, worth, profit, lots_left: self.lots_left, last: self.last }
    }

    fn play(&mut self, seat: usize, choice: Move, _: &mut Dice) -> Result<(), String> {
        match choice {
            Move::Pass => {}
            Move::Bid(bid) if bid <= HIGHEST => self.bids.push((bid, seat)),
            Move::Bid(_) => return Err(format!("a bid is at most {HIGHEST}")),
        }
        Ok(())
    }

    fn end_turn(&mut self, dice: &mut Dice) {
        // Each turn uses the same luck whatever was bid, so everyone is dealt the same values.
        let mut priority: Vec<usize> = (0..self.profits.len()).collect();
        dice.shuffle(&mut priority);
        let mut bids = std::mem::take(&mut self.bids);
        bids.sort_by_key(|&(bid, seat)| (bid, priority[seat]));
        self.last = bids.pop().map(|(price, buyer)| {
            self.profits[buyer] += self.worths[buyer] as i32 - price as i32;
            Sale { buyer, price, runner_up: bids.pop().map_or(0, |(bid, _)| bid) }
        });
        self.worths = draw_worths(self.profits.len(), dice);
        self.lots_left -= 1;
    }

    fn draw(view: &View) -> Picture {
        let mut bars = Vec::new();
        if view.lots_left > 0 {
            bars.push(("Worth to you".to_owned(), view.worth, Colour::Green));
        }
        if let Some(Sale { buyer, price, runner_up }) = view.last {
            bars.push((format!("Seat {buyer} paid"), price, Colour::Blue));
            bars.push(("Runner-up".to_owned(), runner_up, Colour::Grey));
        }
        let mut picture = chart(&bars, 3);
        picture.caption(format!("Lots left: {}. Your profit: {}.", view.lots_left, view.profit));
        picture
    }

    fn draw_for_staff(&self) -> Option<Picture> {
        let bar = |(seat, &worth)| (format!("Worth to {seat}"), worth, Colour::Green);
        let bars: Vec<_> = self.worths.iter().enumerate().map(bar).collect();
        let mut picture = chart(if self.lots_left > 0 { &bars } else { &[] }, bars.len());
        picture.caption(format!("Lots left: {}. Profits: {:?}.", self.lots_left, self.profits));
        Some(picture)
    }
}

/// Labelled bars, on paper with room for `rows` of them.
fn chart(bars: &[(String, u32, Colour)], rows: usize) -> Picture {
    let mut picture = Picture::new(17.0, rows as f64);
    for (row, (label, amount, colour)) in bars.iter().enumerate() {
        let (top, length) = (row as f64, f64::from(*amount) / 10.0);
        picture.text(2.5, top + 0.5, 0.6, Colour::Black, label);
        picture.rect(5.0, top + 0.3, length, 0.4, *colour);
        picture.text(length + 6.0, top + 0.5, 0.6, Colour::Black, amount);
    }
    picture
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_highest_bidder_pays_their_own_bid() {
        let mut dice = Dice::new(1);
        let mut game = State::new(&Setup::new(3).with_setting("lots", 1), &mut dice);
        let worth = f64::from(game.view(2).worth);
        for (seat, choice) in [Move::Bid(7), Move::Pass, Move::Bid(9)].into_iter().enumerate() {
            assert_eq!(game.play(seat, choice, &mut dice), Ok(()));
        }
        game.end_turn(&mut dice);
        assert_eq!(game.view(1).last, Some(Sale { buyer: 2, price: 9, runner_up: 7 }));
        assert_eq!(game.turn(), Turn::Over(vec![0.0, 0.0, worth - 9.0]));
    }
}
