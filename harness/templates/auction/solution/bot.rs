//! Learns what it takes to win a lot, and bids for the most profit that it can expect.

use botmark_sdk::game::*;
use rules::{HIGHEST, Move, View};

/// Remembers the best rival bid for each earlier lot.
#[derive(Default)]
pub struct MyBot {
    to_beat: Vec<u32>,
}

impl MyBot {
    /// In proportion to the chance that `bid` wins. It starts from a guess, which sales outweigh.
    fn odds(&self, bid: u32) -> f64 {
        let guess = (f64::from(bid) / f64::from(HIGHEST)).powi(2);
        3.0 * guess + self.to_beat.iter().filter(|&&rival| rival < bid).count() as f64
    }
}

impl Player<View, Move> for MyBot {
    fn choose(&mut self, view: &View, _: &mut Seat) -> Move {
        if let Some(sale) = view.last {
            self.to_beat.push(if sale.buyer == view.seat { sale.runner_up } else { sale.price });
        }
        let expected = |bid: u32| (self.odds(bid) * f64::from(view.worth - bid) * 100.0) as u64;
        (0..view.worth).max_by_key(|&bid| expected(bid)).map_or(Move::Pass, Move::Bid)
    }
}
