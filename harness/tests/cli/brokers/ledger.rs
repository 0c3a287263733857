//! Advanced: payoffs wait in a hash map under their bots' ids.

use std::collections::HashMap;

use botmark_sdk::prelude::*;

#[derive(Default)]
pub struct Node {
    books: Monitor<Books>,
}

#[derive(Default)]
struct Books {
    waiting: HashMap<BotId, Trader>,
    owed: HashMap<BotId, i8>,
    closed: bool,
}

impl Broker for Node {
    async fn trade(&self, bot: Trader) {
        let mut books = self.books.lock().await;
        let suits = |other: &Trader| {
            !bot.distrust_list().contains(&other.family()) && !other.distrusts(bot)
        };
        match books.waiting.values().copied().find(suits) {
            Some(partner) if !books.closed => {
                books.waiting.remove(&partner.id());
                let (ours, theirs) = (bot.offer(partner).await, partner.offer(bot).await);
                books.owed.insert(bot.id(), ours.payoff(theirs));
                books.owed.insert(partner.id(), theirs.payoff(ours));
                self.books.notify_all();
            }
            _ => drop(books.waiting.insert(bot.id(), bot)),
        }
        while !books.owed.contains_key(&bot.id()) && !books.closed {
            books = self.books.wait(books).await;
        }
        let owed = books.owed.remove(&bot.id());
        drop(books);
        if let Some(payoff) = owed {
            bot.pay(payoff).await;
        }
    }

    async fn close(&self) {
        self.books.lock().await.closed = true;
        self.books.notify_all();
    }
}
