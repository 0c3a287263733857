use botmark_sdk::prelude::*;

/// Counts visits in the message and takes the ways on in turn.
#[derive(Default)]
pub struct QuickBot;

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        if here.is_exit() {
            Move::Leave
        }
        let visits: u32 = here.read().unwrap_or(0);
        here.write(&(visits + 1));
        Move::To(here.neighbours()[visits % here.neighbours().len()])
    }
}
