//! Standard: the second bot leaves the first one's payoff on the table, and each pays itself.

use botmark_sdk::prelude::*;

#[derive(Default)]
pub struct Node {
    table: Monitor<Table>,
}

#[derive(Default)]
struct Table {
    first: Option<Trader>,
    result: Option<i8>,
    closed: bool,
}

impl Broker for Node {
    async fn trade(&self, bot: Trader) {
        let mut table = self.table.lock().await;
        table = self.table.wait_while(table, |it| it.result.is_some() && !it.closed).await;
        if table.closed {
            return;
        }
        if let Some(first) = table.first.take() {
            let (ours, theirs) = (bot.offer(first).await, first.offer(bot).await);
            bot.pay(ours.payoff(theirs)).await;
            table.result = Some(theirs.payoff(ours));
            self.table.notify_all();
            return;
        }
        table.first = Some(bot);
        while table.result.is_none() && !table.closed {
            table = self.table.wait(table).await;
        }
        if let Some(payoff) = table.result.take() {
            bot.pay(payoff).await;
            self.table.notify_all();
        }
    }

    async fn close(&self) {
        self.table.lock().await.closed = true;
        self.table.notify_all();
    }
}
