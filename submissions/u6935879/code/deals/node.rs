use botmark_sdk::prelude::*;

/// The second bot works out both payoffs, and leaves one behind for the first.
#[derive(Default)]
pub struct Node {
    desk: Monitor<Desk>,
}

/// What one bot leaves for the next.
#[derive(Default)]
struct Desk {
    waiter: Option<Trader>,
    payoff: Option<i8>,
    over: bool,
}

impl Broker for Node {
    async fn trade(&self, bot: Trader) {
        let mut desk = self.desk.lock().await;
        if desk.over {
            return;
        }
        if let Some(waiter) = desk.waiter.take() {
            let second = bot.offer(waiter).await;
            let first = waiter.offer(bot).await;
            desk.payoff = Some(first.payoff(second));
            self.desk.notify_all();
            return bot.pay(second.payoff(first)).await;
        }
        desk.waiter = Some(bot);
        while desk.payoff.is_none() && !desk.over {
            desk = self.desk.wait(desk).await;
        }
        if let Some(payoff) = desk.payoff.take() {
            bot.pay(payoff).await;
        }
    }

    async fn close(&self) {
        self.desk.lock().await.over = true;
        self.desk.notify_all();
    }
}
