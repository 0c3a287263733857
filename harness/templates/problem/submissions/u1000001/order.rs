//! Keeps a list of the courses that wait for nothing more.

/// Counts what each course still waits for, and lowers the count as those are printed.
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let rules = || numbers[2..].chunks(2);
    let mut waiting = vec![0; numbers[0] + 1];
    rules().for_each(|rule| waiting[rule[1]] += 1);
    let mut ready: Vec<usize> = (1..=numbers[0]).filter(|it| waiting[*it] == 0).collect();
    while let Some(course) = ready.pop() {
        println!("{course}");
        for rule in rules().filter(|rule| rule[0] == course) {
            waiting[rule[1]] -= 1;
            ready.extend((waiting[rule[1]] == 0).then_some(rule[1]));
        }
    }
}
