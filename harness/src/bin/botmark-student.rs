//! The students' program: their commands, and no solution.

fn main() -> std::process::ExitCode {
    botmark::cli::main(botmark::cli::Edition::Student)
}
