mod values;
use botmark_sdk::prelude::*;

/// Is rewarded with its level at an exit.
#[derive(Default)]
pub struct GreedyBot {
    learner: values::Learner,
    previous: Option<NodeId>,
}

impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        let previous = self.previous.replace(here.node());
        // The entry always pays, so bounce off it a few times first.
        if here.moves_made() < 8 && here.resources() < 90 {
            if let Some(back) = previous.filter(|back| here.neighbours().contains(back)) {
                return Move::To(back);
            }
        }
        self.learner.act(here, 10.0 * f32::from(here.resources()))
    }
}
