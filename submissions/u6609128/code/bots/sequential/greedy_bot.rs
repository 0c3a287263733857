use botmark_sdk::prelude::*;
#[derive(Default)]
pub struct GreedyBot{l:u8,p:u32,pc:i32,Home:u32,FULL:bool,n:u32}
fn get(m:&[u8],i:usize)->u8{if i<m.len(){m[i]}else{0}}
fn upd(m:&mut Vec<u8>,v:&Visit,p:u32,pc:i32,n:u32,ex:bool,dbg:bool){
if ex {m[0]=1;}
  else{
for i in 0..v.neighbours().len(){
        if n>0{
if u32::from(v.neighbours()[i])==p{
    if pc>0&&pc<250{
if m[0]==0||(pc as u8)<m[0]{ m[0]=pc as u8;m[1]=i as u8;
if dbg{println!("upd");}
}}}}}}
}
impl Bot for GreedyBot{
fn choose(&mut self,v:&mut Visit)->Move{
let k=v.neighbours().len();
    let mut m:Vec<u8>=(0..k+3).map(|i|get(v.message(),i)).collect();
// let mut m=v.message().to_vec();
// println!("{:?}",m);
if self.n==0{self.Home=v.node().into();}
  upd(&mut m,v,self.p,self.pc,self.n,v.is_exit(),false);
let d=self.l as i32-v.resources() as i32;
self.pc=if m[0]==0{0}else{m[0] as i32+1+d.max(0)};
self.l=v.resources();self.p=v.node().into();self.n+=1;
      if self.l>97||self.n>14{self.FULL=true;}
let mut b=0;
for i in 0..k{if m[3+i]<m[3+b]{b=i;}}
if !self.FULL{for i in 0..k{if u32::from(v.neighbours()[i])==self.Home{v.leave_message(&m);return Move::To(v.neighbours()[i]);}}}
if v.generation()>43{
if v.is_exit(){return Move::Leave;}
        if m[0]>0{return Move::To(v.neighbours()[m[1] as usize]);}
}
if k==0{return Move::Leave;}
m[3+b]=m[3+b].saturating_add(1);v.leave_message(&m);
Move::To(v.neighbours()[b])}
}
