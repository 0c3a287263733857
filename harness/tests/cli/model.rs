//! `botmark model`.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const LIFT: &str = "const Top = 2
Lift(Start=0) = At[Start],
At[f:0..Top] = (when (f < Top) up -> At[f+1] | when (f == 2) jam -> STOP | when (f > 0) down -> At[f-1]).
||Tower = (east:Lift || west:Lift).
menu Buttons = {east.up}
";

fn model(text: impl AsRef<[u8]>, args: &[&str]) -> (TempDir, Output) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("m.lts"), text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_botmark"));
    let output = command.current_dir(&folder).args(["model", "m.lts"]).args(args).output();
    (folder, output.unwrap())
}

fn printed(text: impl AsRef<[u8]>, args: &[&str]) -> String {
    let (_, output) = model(text, args);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn refusal(text: &str, args: &[&str]) -> String {
    let (_, output) = model(text, args);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn json_gives_the_verdicts_and_a_fault_is_still_a_result() {
    let found: Value = serde_json::from_str(&printed(LIFT, &["--json"])).unwrap();
    let fields =
        ["process", "states", "transitions", "deadlock", "violation", "progress_violation"];
    let shown = fields.map(|field| found[field].to_string()).join(" ");
    assert_eq!(shown, "\"Tower\" 16 40 true false true");
    assert_eq!(found["deadlock_trace"].as_array().unwrap().len(), 6);
}

#[test]
fn the_process_its_arguments_and_the_constants_can_be_chosen() {
    let shown = printed(LIFT, &["--process", "Lift(1)"]);
    assert!(shown.contains("Deadlock: possible, after\n    1  up\n    2  jam\n"), "{shown}");
    let shown = printed(LIFT, &["--const", "Top=1"]);
    assert!(shown.starts_with("Tower: 4 states, 8 transitions\nDeadlock: none\n"), "{shown}");
}

#[test]
fn a_file_from_windows_gives_the_same_answer() {
    let windows = format!("\u{feff}// café\n{LIFT}").replace('\n', "\r\n");
    let bytes: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(printed(bytes, &[]), printed(LIFT, &[]));
}

#[test]
fn exports_are_written_and_skipped_declarations_noted() {
    let (folder, output) = model(LIFT, &["--dot", "m.dot", "--aut", "m.aut"]);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("m.aut").starts_with("des (0, 40, 16)\n"));
    assert!(read("m.dot").contains("0 -> 1 [label=\"east.up\"]"));
    assert!(String::from_utf8(output.stderr).unwrap().contains("not checked: Buttons"));
}

#[test]
fn refusals_name_the_fix() {
    for (text, args, expected) in [
        ("\nP = (go.1 -> P).", &[][..], "m.lts:2:9"),
        ("", &[], "defines no process"),
        (LIFT, &["--process", "tower"], "did you mean `Tower`?"),
        (LIFT, &["--const", "TOP=1"], "did you mean `Top`?"),
        (LIFT, &["--const", "Top"], "MaxBot=2"),
        (LIFT, &["--max-states", "10"], "--max-states"),
        (LIFT, &["--dot", "m.lts"], "is the model itself"),
    ] {
        let shown = refusal(text, args);
        assert!(shown.contains(expected), "{shown}");
    }
}

#[test]
fn a_quoted_line_cannot_drive_the_terminal() {
    let shown = refusal("P = x. // \u{1b}[2J \u{9b}2J", &[]);
    assert!(!shown.contains(['\u{1b}', '\u{9b}']), "{shown:?}");
}
