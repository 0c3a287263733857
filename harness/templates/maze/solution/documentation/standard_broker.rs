//! The standard broker, which ignores distrust. To mark it, hand it in as `node.rs`.

use botmark_sdk::prelude::*;

/// A node with one seat: a bot takes it, or deals with whoever has.
#[derive(Default)]
pub struct Node {
    table: Monitor<Table>,
}

/// What the bots at the node share.
#[derive(Default)]
struct Table {
    seated: Option<Trader>,
    closed: bool,
}

impl Broker for Node {
    async fn trade(&self, bot: Trader) {
        let mut table = self.table.lock().await;
        match table.seated.take() {
            _ if table.closed => {}
            Some(partner) => {
                let offers = (bot.offer(partner).await, partner.offer(bot).await);
                bot.pay(offers.0.payoff(offers.1)).await;
                partner.pay(offers.1.payoff(offers.0)).await;
                self.table.notify_all();
            }
            None => {
                table.seated = Some(bot);
                // By the time this bot wakes, another may have the seat: so test for this one.
                while table.seated == Some(bot) && !table.closed {
                    table = self.table.wait(table).await;
                }
            }
        }
    }

    async fn close(&self) {
        self.table.lock().await.closed = true;
        self.table.notify_all();
    }
}
