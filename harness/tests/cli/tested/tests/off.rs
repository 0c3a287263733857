#![cfg(feature = "absent")]

#[test]
fn never_runs() {}
