use botmark_sdk::prelude::*;

/// Goes back to the best node next to it while it is poor.
#[derive(Default)]
pub struct GreedyBot {
    level: u8,
    gains: Vec<(NodeId, u8)>,
}

impl Bot for GreedyBot {
    fn choose(&mut self, here: &mut Visit) -> Move {
        // How much this node gave me.
        let gain = here.resources() - self.level;
        self.level = here.resources();
        self.gains.push((here.node(), gain));
        if here.is_exit() {
            return Move::Leave;
        }
        let nearby = self.gains.iter().filter(|(node, _)| here.neighbours().contains(node));
        match nearby.max_by_key(|(_, gain)| *gain) {
            Some(&(node, _)) if self.level < 80 => Move::To(node),
            _ => Move::To(here.neighbours()[here.random_below(here.neighbours().len())]),
        }
    }
}
