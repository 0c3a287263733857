//! Advanced: each waiting bot has a ticket with a monitor of its own, and most of a deal runs
//! outside the desk's lock.

use std::sync::Arc;

use botmark_sdk::prelude::*;

#[derive(Default)]
pub struct Node {
    desk: Monitor<Desk>,
}

#[derive(Default)]
struct Desk {
    tickets: Vec<(Trader, Arc<Monitor<bool>>)>,
    closed: bool,
}

impl Broker for Node {
    async fn trade(&self, bot: Trader) {
        let mut desk = self.desk.lock().await;
        if desk.closed {
            return;
        }
        let suits = |other: Trader| !bot.distrusts(other) && !other.distrusts(bot);
        if let Some(place) = desk.tickets.iter().rposition(|(other, _)| suits(*other)) {
            let (partner, ticket) = desk.tickets.remove(place);
            let ours = bot.offer(partner).await;
            drop(desk);
            let theirs = partner.offer(bot).await;
            partner.pay(theirs.payoff(ours)).await;
            call(&ticket).await;
            return bot.pay(ours.payoff(theirs)).await;
        }
        let ticket = Arc::new(Monitor::new(false));
        desk.tickets.push((bot, ticket.clone()));
        drop(desk);
        drop(ticket.wait_while(ticket.lock().await, |called| !*called).await);
    }

    async fn close(&self) {
        let mut desk = self.desk.lock().await;
        desk.closed = true;
        for (_, ticket) in std::mem::take(&mut desk.tickets) {
            call(&ticket).await;
        }
    }
}

async fn call(ticket: &Monitor<bool>) {
    *ticket.lock().await = true;
    ticket.notify_one();
}
