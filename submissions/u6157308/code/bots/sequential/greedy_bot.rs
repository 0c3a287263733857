mod brain;
use botmark_sdk::prelude::*;

#[derive(Default)]
pub struct GreedyBot(brain::Brain);

impl Bot for GreedyBot {
    fn choose(&mut self, v: &mut Visit) -> Move {
        self.0.go(v, true)
    }
}
