//! Binary search over the numbers that are still possible.

/// `println!` flushes at the end of each line.
fn main() {
    let (mut low, mut high) = (1, 1000);
    loop {
        let middle = (low + high) / 2;
        println!("{middle}");
        let mut reply = String::new();
        std::io::stdin().read_line(&mut reply).unwrap();
        match reply.trim() {
            "higher" => low = middle + 1,
            "lower" => high = middle - 1,
            _ => break,
        }
    }
}
