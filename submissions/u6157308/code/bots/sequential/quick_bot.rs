mod brain;
use botmark_sdk::prelude::*;

#[derive(Default)]
pub struct QuickBot(brain::Brain);

impl Bot for QuickBot {
    fn choose(&mut self, v: &mut Visit) -> Move {
        self.0.go(v, false)
    }
}
