//! The instructor's program: every command, and the courses that `init` writes.

use include_dir::{Dir, include_dir};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

fn main() -> std::process::ExitCode {
    botmark::base::templates::add_courses(&TEMPLATES);
    botmark::cli::main(botmark::cli::Edition::Instructor)
}
