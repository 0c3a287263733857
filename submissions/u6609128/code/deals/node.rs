use botmark_sdk::prelude::*;
#[derive(Default)]
pub struct Node{X:Monitor<S>}
#[derive(Default)]
struct S{w:Option<Trader>,c:bool}
impl Broker for Node{
async fn trade(&self,b:Trader){
let mut s=self.X.lock().await;
if !s.c{if s.w.is_some(){let o=s.w.take().unwrap();
let x=b.offer(o).await;let y=o.offer(b).await;
b.pay(x.payoff(y)).await;o.pay(y.payoff(x)).await;}
else{s.w=Some(b);drop(s);
loop{let t=self.X.lock().await;if t.c||t.w!=Some(b){break;}}}}
}
async fn close(&self){self.X.lock().await.c=true;}
}
