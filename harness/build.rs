//! `include_dir!` cannot tell Cargo what it read.

fn main() {
    println!("cargo::rerun-if-changed=templates");
}
