//! `botmark graph`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const MAZE: &str = r#"entries = ["in"]
exits = ["out"]
edges = ["in -> pump", "pump -> pump", "pump <-> out", "out -> in"]

[nodes]
in = 5
pump = 10
out = -30
"#;

fn graph(folder: &Path, args: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_botmark"));
    command.current_dir(folder).arg("graph").args(args).output().unwrap()
}

fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn refusal(output: Output) -> String {
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

fn folder_with(maze: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("m.toml"), maze).unwrap();
    folder
}

#[test]
fn solve_shows_targets_and_routes() {
    let folder = folder_with(MAZE);
    let text = printed(graph(folder.path(), &["solve", "m.toml"]));
    assert!(text.contains("fewest moves     4  in:5 pump:15 pump:25 pump:35 out:5\n"), "{text}");
    let json = printed(graph(folder.path(), &["solve", "m.toml", "--json"]));
    assert!(json.starts_with(r#"{"entries":[{"entry":"in","max_resources":70,"min_moves":4,"#));
}

#[test]
fn a_bad_maze_gets_its_file_line_and_cause() {
    let folder = folder_with(&MAZE.replace("pump <-> out", "pmup <-> out"));
    let error = refusal(graph(folder.path(), &["solve", "m.toml"]));
    assert!(error.contains("m.toml:3: there is no node `pmup`\n  fix: did you mean `pump`?"));
}

#[test]
fn new_repeats_for_a_seed_and_never_overwrites() {
    let folder = folder_with(MAZE);
    let run = |args: &[&str]| graph(folder.path(), args);
    printed(run(&["new", "toll", "--seed", "7", "--out", "toll.toml"]));
    let written = fs::read_to_string(folder.path().join("toll.toml")).unwrap();
    assert_eq!(printed(run(&["new", "toll", "--seed", "7"])), written);
    assert_ne!(printed(run(&["new", "toll"])), written);
    assert!(printed(run(&["solve", "toll.toml"])).starts_with("Entry n0\n"));

    assert!(refusal(run(&["new", "--out", "m.toml"])).contains("choose another name"));
    assert_eq!(fs::read_to_string(folder.path().join("m.toml")).unwrap(), MAZE);
}

#[test]
fn draw_writes_svg_or_dot_and_spares_the_maze() {
    let folder = folder_with(MAZE);
    let run = |args: &[&str]| graph(folder.path(), args);
    let svg = printed(run(&["draw", "m.toml"]));
    assert_eq!(svg.matches("data-node=").count(), 3);
    assert_eq!(svg.matches("class=\"edge one-way\"").count(), 3);

    printed(run(&["draw", "m.toml", "--out", "m.dot"]));
    let dot = fs::read_to_string(folder.path().join("m.dot")).unwrap();
    assert!(dot.contains("  1 -> 1\n  1 -> 2 [dir=both]\n"), "{dot}");

    assert!(refusal(run(&["draw", "m.toml", "--out", "m.png"])).contains("not a .svg or .dot"));
    refusal(run(&["draw", "m.toml", "--format", "svg", "--out", "./m.toml"]));
    assert_eq!(fs::read_to_string(folder.path().join("m.toml")).unwrap(), MAZE);
}

#[test]
#[ignore = "needs BOTMARK_TEST_DATA"]
fn solve_gives_every_expected_target() {
    let folder = PathBuf::from(std::env::var_os("BOTMARK_TEST_DATA").unwrap()).join("mazes");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let output = graph(&folder, &["solve", cells[0], "--json"]);
        if cells[2] == "-" {
            assert!(refusal(output).contains("no exit can be reached alive"), "{row}");
            continue;
        }
        let solved: Value = serde_json::from_str(&printed(output)).unwrap();
        let mut entries = solved["entries"].as_array().unwrap().iter();
        let entry = entries.find(|entry| entry["entry"] == cells[1]).unwrap();
        let targets = [entry["max_resources"].to_string(), entry["min_moves"].to_string()];
        assert_eq!(targets, cells[2..], "{row}");
    }
}
