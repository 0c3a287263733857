use botmark_sdk::console::*;
use std::io::{self, Write};

fn main() -> io::Result<()> {
    let mut n = 10 + random_below(91) as i32;
    let mut skip = coin_toss();
    print!("[sticksleft:");
    print!("{n}] ");
    loop {
        while !skip {
            print!("> ");
            io::stdout().flush()?;
            if let Ok(t) = read_line().parse::<i32>() {
                if t > 0 && t <= n / 2 {
                    n -= t;
                    break;
                }
            }
        }
        skip = false;
        if n == 1 {
            println!("winner:you");
            std::process::exit(0);
        }
        let c = 1 + random_below(n as usize / 2) as i32;
        n -= c;
        print!("[computer takes:{c}] [sticksleft:{n}] ");
        if n == 1 {
            println!("winner:computer");
            return Ok(());
        }
    }
}
