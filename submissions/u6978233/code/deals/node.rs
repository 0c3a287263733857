//! A bench for one.

use botmark_sdk::prelude::*;

/// Seats one bot until the next comes along.
#[derive(Default)]
pub struct Node {
    bench: Monitor<Bench>,
}

/// Who is on the bench.
#[derive(Default, PartialEq)]
enum Bench {
    #[default]
    Empty,
    Taken(Trader),
    Removed,
}

impl Broker for Node {
    async fn trade(&self, visitor: Trader) {
        let mut bench = self.bench.lock().await;
        match *bench {
            Bench::Empty => *bench = Bench::Taken(visitor),
            Bench::Taken(sitter) => {
                settle(sitter, visitor).await;
                *bench = Bench::Empty;
                self.bench.notify_all();
            }
            Bench::Removed => {}
        }
        while *bench == Bench::Taken(visitor) {
            bench = self.bench.wait(bench).await;
        }
    }

    async fn close(&self) {
        *self.bench.lock().await = Bench::Removed;
    }
}

/// Runs one deal from start to finish.
async fn settle(sitter: Trader, visitor: Trader) {
    let seated = sitter.offer(visitor).await;
    let standing = visitor.offer(sitter).await;
    sitter.pay(seated.payoff(standing)).await;
    visitor.pay(standing.payoff(seated)).await;
}
