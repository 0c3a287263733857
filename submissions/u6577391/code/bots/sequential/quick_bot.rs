mod values;
use botmark_sdk::prelude::*;

/// Gets the same reward at every exit, so the discount favours near ones.
#[derive(Default)]
pub struct QuickBot {
    learner: values::Learner,
}

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        self.learner.act(here, 100.0)
    }
}
