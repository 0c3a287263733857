use botmark_sdk::prelude::*;

/// Takes the ways on from each node in rotation, across generations.
#[derive(Default)]
pub struct QuickBot;

impl Bot for QuickBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        if here.is_exit() {
            return Move::Leave;
        }
        let turn = here.message().first().copied().unwrap_or(0);
        here.leave_message(&[turn.wrapping_add(1)]);
        Move::To(here.neighbours()[usize::from(turn) % here.neighbours().len()])
    }
}
