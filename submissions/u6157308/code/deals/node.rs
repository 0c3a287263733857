use botmark_sdk::prelude::*;

// one slot, didn't get to the distrust part
#[derive(Default)]
pub struct Node {
    m: Monitor<(Option<Trader>, u32, bool)>,
}

impl Broker for Node {
    async fn trade(&self, bot: Trader) {
        let mut s = self.m.lock().await;
        if s.2 {
            return;
        }
        if let Some(p) = s.0.take() {
            let a = bot.offer(p).await;
            let b = p.offer(bot).await;
            bot.pay(a.payoff(b)).await;
            p.pay(b.payoff(a)).await;
            s.1 += 1;
            self.m.notify_all();
        } else {
            s.0 = Some(bot);
            let round = s.1;
            while s.1 == round && !s.2 {
                s = self.m.wait(s).await;
            }
        }
    }

    async fn close(&self) {
        self.m.lock().await.2 = true;
        self.m.notify_all();
    }
}
