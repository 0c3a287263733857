//! The instructor's program.

fn main() -> std::process::ExitCode {
    botmark::cli::main()
}
