//! A broker that gives each waiting bot a pager, so that a deal wakes nobody else.

use std::collections::VecDeque;
use std::sync::Arc;

use botmark_sdk::prelude::*;

/// Pairs each newcomer with the longest-waiting bot that it gets on with.
#[derive(Default)]
pub struct Node {
    lobby: Monitor<Lobby>,
}

/// The bots that still need a partner.
#[derive(Default)]
struct Lobby {
    guests: VecDeque<(Trader, Arc<Pager>)>,
    shut: bool,
}

/// A signal that is sent once and is not lost if it comes early.
#[derive(Default)]
struct Pager(Monitor<bool>);

impl Pager {
    /// Lets the pager's owner go.
    async fn buzz(&self) {
        *self.0.lock().await = true;
        self.0.notify_one();
    }

    /// Sleeps until somebody has buzzed.
    async fn listen(&self) {
        drop(self.0.wait_while(self.0.lock().await, |buzzed| !*buzzed).await);
    }
}

impl Lobby {
    /// Removes the first guest that `bot` trusts and is trusted by.
    fn claim(&mut self, bot: Trader) -> Option<(Trader, Arc<Pager>)> {
        let mutual = |guest: Trader| !guest.distrusts(bot) && !bot.distrusts(guest);
        let place = self.guests.iter().position(|(guest, _)| mutual(*guest))?;
        self.guests.remove(place)
    }
}

impl Broker for Node {
    async fn trade(&self, bot: Trader) {
        let mut lobby = self.lobby.lock().await;
        if lobby.shut {
            return;
        }
        let Some((guest, pager)) = lobby.claim(bot) else {
            let pager = Arc::new(Pager::default());
            lobby.guests.push_back((bot, pager.clone()));
            drop(lobby);
            return pager.listen().await;
        };
        // The deal must start under the lock, or a close could slip in first.
        let mine = bot.offer(guest).await;
        drop(lobby);
        let yours = guest.offer(bot).await;
        bot.pay(mine.payoff(yours)).await;
        guest.pay(yours.payoff(mine)).await;
        pager.buzz().await;
    }

    async fn close(&self) {
        let mut lobby = self.lobby.lock().await;
        lobby.shut = true;
        while let Some((_, pager)) = lobby.guests.pop_front() {
            pager.buzz().await;
        }
    }
}
