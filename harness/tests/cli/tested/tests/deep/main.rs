extern crate my_sums;

mod outer;
#[path = "../common/mod.rs"]
mod shared;
