//! Plays the judge: its stdin is the program's output, and its stdout the program's input.

use std::cmp::Ordering;
use std::process::ExitCode;
use std::{env, fs, io};

const ACCEPT: u8 = 42;
const REJECT: u8 = 43;

fn play(secret: u32) -> Result<(), &'static str> {
    let mut lines = io::stdin().lines().map_while(Result::ok);
    for _ in 0..10 {
        let line = lines.next().ok_or("the program ended before it found the number")?;
        match secret.cmp(&line.trim().parse().map_err(|_| "a guess is not a number")?) {
            Ordering::Greater => println!("higher"),
            Ordering::Less => println!("lower"),
            Ordering::Equal => {
                println!("correct");
                return Ok(());
            }
        }
    }
    Err("ten guesses did not find the number")
}

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<String> = env::args().collect();
    let secret = fs::read_to_string(&arguments[1])?.trim().parse().map_err(io::Error::other)?;
    let Err(message) = play(secret) else { return Ok(ACCEPT.into()) };
    fs::write(format!("{}teammessage.txt", arguments[3]), message)?;
    Ok(REJECT.into())
}
