use std::collections::BTreeSet;

use botmark_sdk::prelude::*;

/// Never makes a bot deal with a family that it has blacklisted.
#[derive(Default)]
pub struct Node {
    /// The unmatched bots; `None` once the countdown has begun.
    pool: Monitor<Pool>,
}

/// Wraps the set so that it starts out open.
struct Pool(Option<BTreeSet<Trader>>);

impl Default for Pool {
    fn default() -> Self {
        Self(Some(BTreeSet::new()))
    }
}

impl Broker for Node {
    async fn trade(&self, bot: Trader) {
        let mut pool = self.pool.lock().await;
        let Some(unmatched) = &mut pool.0 else { return };
        let blacklist = bot.distrust_list();
        match unmatched.iter().copied().find(|other| !blacklist.contains(&other.family())) {
            Some(other) => {
                unmatched.remove(&other);
                let (given, taken) = (bot.offer(other).await, other.offer(bot).await);
                other.pay(taken.payoff(given)).await;
                bot.pay(given.payoff(taken)).await;
                self.pool.notify_all();
            }
            None => {
                unmatched.insert(bot);
                while pool.0.as_ref().is_some_and(|unmatched| unmatched.contains(&bot)) {
                    pool = self.pool.wait(pool).await;
                }
            }
        }
    }

    async fn close(&self) {
        self.pool.lock().await.0 = None;
        self.pool.notify_all();
    }
}
