use botmark_sdk::prelude::*;

/// The first bot waits and the second does the deal.
#[derive(Default)]
pub struct Node {
    state: Monitor<State>,
}

#[derive(Default)]
struct State {
    first: Option<Trader>,
    closed: bool,
}

impl Broker for Node {
    async fn trade(&self, bot: Trader) {
        let mut state = self.state.lock().await;
        if state.first.is_none() {
            state.first = Some(bot);
            state = self.state.wait(state).await;
        } else if !state.closed {
            let first = state.first.take().unwrap();
            let offer1 = first.offer(bot).await;
            let offer2 = bot.offer(first).await;
            first.pay(offer1.payoff(offer2)).await;
            bot.pay(offer2.payoff(offer1)).await;
            self.state.notify_one();
        }
    }

    async fn close(&self) {
        let mut state = self.state.lock().await;
        state.closed = true;
        self.state.notify_all();
    }
}
