// Q-learning with the table spread over the nodes.
use botmark_sdk::prelude::*;

const DISCOUNT: f32 = 0.9;
const CURIOSITY: f32 = 1.0;

#[derive(Default)]
pub struct Learner {
    // What I found out about nodes in this generation, to be written down when I am next to them.
    values: Vec<(NodeId, f32)>,
}

impl Learner {
    /// Updates the values at this node and picks the best way on.
    pub fn act(&mut self, here: &Visit, exit_reward: f32) -> Move {
        let ways = here.neighbours();
        let mut table: Vec<f32> = here.read().unwrap_or(vec![CURIOSITY; ways.len()]);
        for (i, way) in ways.iter().enumerate() {
            if let Some((_, value)) = self.values.iter().rev().find(|(node, _)| node == way) {
                table[i] = DISCOUNT * value;
            }
        }
        let training = here.generation() + 5 < here.generations() && here.moves_made() < 120;
        if ways.is_empty() || (here.is_exit() && !training) {
            return Move::Leave;
        }
        let mut best = here.random_below(ways.len());
        for i in 0..ways.len() {
            if table[i] > table[best] {
                best = i;
            }
        }
        self.values.push((here.node(), if here.is_exit() { exit_reward } else { table[best] }));
        // After touching an exit, wander so that the news spreads.
        if training && table[best] > CURIOSITY && here.random_below(4) > 0 {
            best = here.random_below(ways.len());
        }
        // Assume the worst until I come back and correct it.
        if training && table[best] <= CURIOSITY {
            table[best] *= 0.7;
        }
        here.write(&table);
        Move::To(ways[best])
    }
}
