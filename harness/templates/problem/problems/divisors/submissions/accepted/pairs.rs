//! Divisors come in pairs, of which the smaller is at most the square root.

fn divisor_sum(number: u64) -> u64 {
    let pair = |small| if small * small == number { small } else { small + number / small };
    (1..=number.isqrt()).filter(|small| number % small == 0).map(pair).sum()
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).expect("the input is text");
    for word in input.split_whitespace().skip(1) {
        println!("{}", divisor_sum(word.parse().expect("a number")));
    }
}
