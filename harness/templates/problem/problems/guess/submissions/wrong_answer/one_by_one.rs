//! Counts up from 1, and so runs out of guesses.

fn main() {
    let mut replies = std::io::stdin().lines();
    for guess in 1.. {
        println!("{guess}");
        if replies.next().is_none_or(|reply| reply.is_ok_and(|it| it == "correct")) {
            break;
        }
    }
}
