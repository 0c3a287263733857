use botmark_sdk::prelude::*;
#[derive(Default)]
pub struct DealerBot{}
impl Dealer for DealerBot{
fn choose(&mut self,v:&mut DealerVisit)->Move{
if v.is_exit(){if v.countdown()!=None{return Move::Leave}else{if v.resources()>80{if v.family_size()>1{return Move::Leave}}}}
      if v.resources()>44{let _x=v.spawn(22,&[]);}
let N=v.neighbours();Move::To(N[v.random_below(N.len())])}
  fn offer(&mut self,_d:&Deal)->Offer{Offer::Defect}
}
