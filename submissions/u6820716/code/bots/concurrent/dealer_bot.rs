use botmark_sdk::prelude::*;

/// Walks to the first exit that it finds.
#[derive(Default)]
pub struct DealerBot;

impl Dealer for DealerBot {
    fn choose(&mut self, here: &mut DealerVisit) -> Move {
        if here.is_exit() { Move::Leave } else { Move::To(here.neighbours()[0]) }
    }
}
