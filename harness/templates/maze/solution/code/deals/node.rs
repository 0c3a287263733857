//! The advanced broker: bots queue, and a newcomer deals with the first that it can.

use botmark_sdk::prelude::*;

/// A node that never pairs bots across distrust.
#[derive(Default)]
pub struct Node {
    room: Monitor<Room>,
}

/// What the bots at the node share.
#[derive(Default)]
struct Room {
    /// Longest waiting first. No two are compatible, or the later would have dealt on arrival.
    queue: Vec<Trader>,
    closed: bool,
}

impl Broker for Node {
    async fn trade(&self, bot: Trader) {
        let mut room = self.room.lock().await;
        if room.closed {
            return;
        }
        if let Some(place) = room.queue.iter().position(|&other| compatible(bot, other)) {
            // The lock is held throughout, so neither the partner nor `close` sees half a deal.
            let partner = room.queue.remove(place);
            deal(bot, partner).await;
            self.room.notify_all();
            return;
        }
        room.queue.push(bot);
        while room.queue.contains(&bot) && !room.closed {
            room = self.room.wait(room).await;
        }
    }

    async fn close(&self) {
        let mut room = self.room.lock().await;
        room.closed = true;
        self.room.notify_all();
    }
}

/// Whether neither bot distrusts the other's family.
fn compatible(one: Trader, other: Trader) -> bool {
    !one.distrusts(other) && !other.distrusts(one)
}

/// Takes both offers, then pays both sides.
async fn deal(bot: Trader, partner: Trader) {
    let ours = bot.offer(partner).await;
    let theirs = partner.offer(bot).await;
    bot.pay(ours.payoff(theirs)).await;
    partner.pay(theirs.payoff(ours)).await;
}
