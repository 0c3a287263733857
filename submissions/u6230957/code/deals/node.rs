//! A counter with a line in front of it.

use std::collections::VecDeque;

use botmark_sdk::prelude::*;

/// Serves bots strictly in the order in which they came.
#[derive(Default)]
pub struct Node {
    counter: Monitor<Counter>,
}

/// The line, and whether anybody is still being served.
#[derive(Default)]
struct Counter {
    line: VecDeque<Trader>,
    finished: bool,
}

impl Broker for Node {
    async fn trade(&self, customer: Trader) {
        let mut counter = self.counter.lock().await;
        let willing = |front: &mut Trader| !front.distrusts(customer) && !customer.distrusts(*front);
        if counter.finished {
            return;
        }
        if let Some(front) = counter.line.pop_front_if(willing) {
            let early = front.offer(customer).await;
            let late = customer.offer(front).await;
            front.pay(early.payoff(late)).await;
            customer.pay(late.payoff(early)).await;
            return self.counter.notify_all();
        }
        counter.line.push_back(customer);
        let in_line = |counter: &mut Counter| counter.line.contains(&customer) && !counter.finished;
        drop(self.counter.wait_while(counter, in_line).await);
    }

    async fn close(&self) {
        self.counter.lock().await.finished = true;
        self.counter.notify_all();
    }
}
