//! The Broker exercise: pair off the bots that arrive at a node, and run their deals.

use botmark_sdk::prelude::*;

/// Keeps every bot waiting until it closes, and so makes no deals yet.
#[derive(Default)]
pub struct Node {
    state: Monitor<State>,
}

/// All that the bots at the node share. It can be reached only by locking the monitor.
#[derive(Default)]
struct State {
    closed: bool,
}

impl Broker for Node {
    /// Find `bot` a partner, ask both for an `offer`, and `pay` both.
    async fn trade(&self, bot: Trader) {
        let mut state = self.state.lock().await;
        println!("{bot:?} is waiting");
        while !state.closed {
            state = self.state.wait(state).await;
        }
    }

    async fn close(&self) {
        let mut state = self.state.lock().await;
        state.closed = true;
        self.state.notify_all();
    }
}
