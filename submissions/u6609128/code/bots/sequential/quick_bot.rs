use botmark_sdk::prelude::*;
#[derive(Default)]
pub struct QuickBot{p:u32,D:u8,h:Option<NodeId>}
impl Bot for QuickBot{
// choose
fn choose(&mut self,v:&mut Visit)->Move{
let nb=v.neighbours();let mut m=v.message().to_vec();m.resize(nb.len()+2,0);
if self.h.is_none(){self.h=Some(v.node());}
if v.is_exit(){m[0]=1;}else{
for i in 0..nb.len(){if u32::from(nb[i])==self.p{if self.D>0{if m[0]==0||self.D+1<m[0]{
                m[0]=self.D+1;m[1]=i as u8;}}}}}
self.D=m[0];self.p=v.node().into();
    if v.generation()>=45{if v.is_exit(){return Move::Leave}
  if m[0]!=0{return Move::To(nb[m[1] as usize])}}
if nb.len()==0{return Move::Leave}
let mut Best=0;let mut tmp2=255;
for i in 0..nb.len(){
if Some(nb[i])==self.h&&v.resources()<70&&v.generation()<45{v.leave_message(&m);return Move::To(nb[i])}
      if m[2+i]<tmp2{tmp2=m[2+i];Best=i}}
// TODO fix this
// if tmp2>100 {Best=0;}
m[2+Best]=tmp2.saturating_add(1);v.leave_message(&m);return Move::To(nb[Best]);
}}
