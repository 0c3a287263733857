//! Gradescope and GitHub Classroom.

use base64::Engine;
use serde_json::{Value, json};

use super::class::{BOT, Class, DUE, GREEDY};
use crate::support::{Ran, Scratch};

fn metadata(email: &str, time: &str) -> String {
    let assignment = json!({ "total_points": "40.0" });
    json!({ "created_at": time, "assignment": assignment, "users": [{ "email": email }] })
        .to_string()
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn the_bundle_marks_a_hand_in_by_itself_and_keeps_hidden_mazes_hidden() {
    let rules = format!("[intake]\n{DUE}\nlate = 50\n[marking]\ncomparative = 0");
    let course =
        Scratch::course(&format!("{rules}\n[[exercise]]\nname = 'greedy'\nhidden = 'exam'"));
    course.write("exam/secret.toml", course.read("graphs/released/simple.toml"));
    course.write("solution/answer.rs", "");
    course.write("extensions.csv", "student_id,deadline\nb2,2026-12-01\n");
    course.hand_in("a1", GREEDY, BOT);
    course.run(&["grade"]).exits(0);
    let total = course.results()["students"][0]["total"]["mark"].as_f64().unwrap();
    // A stand-in keeps the test from compressing the real program.
    course.write("program", [&b"\x7fELF"[..], &[0; 14], &[0x3e, 0]].concat());
    let pack = |binary| {
        course.run(&["export", "--format", "gradescope", "--out", "a.zip", "--binary", binary])
    };
    pack("assignment.toml").exits(2).says("x86-64 Linux");
    pack("program").exits(0).says("absolute marks only");

    let machine = Scratch::empty();
    let mut zip = zip::ZipArchive::new(std::fs::File::open(course.path("a.zip")).unwrap()).unwrap();
    zip.extract(machine.path("source")).unwrap();
    assert!(machine.path("source/setup.sh").exists());
    assert!(
        ["solution", "submissions", "reports"]
            .iter()
            .all(|f| !machine.path("source/course").join(f).exists())
    );
    std::fs::remove_file(machine.path("source/botmark")).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_botmark"), machine.path("source/botmark"))
        .unwrap();
    machine.write(&format!("submission/{GREEDY}"), BOT);
    for (email, share) in [("a1@example.edu", 0.2), ("b2@example.edu", 0.4)] {
        machine
            .write("submission_metadata.json", metadata(email, "2026-10-24T12:30:00.000000-07:00"));
        let mut script = std::process::Command::new("bash");
        Ran::from(
            script.arg(machine.path("source/run_autograder")).env("AUTOGRADER", machine.path("")),
        )
        .exits(0);
        let text = machine.read("results/results.json");
        let results: Value = serde_json::from_str(&text).unwrap();
        assert!(total > 0.0 && (results["score"].as_f64().unwrap() - total * share).abs() <= 0.005);
        assert!(text.contains("simple") && !text.contains("secret"), "{text}");
        assert_eq!(results["tests"][1]["visibility"], "after_published");
    }
}

#[test]
fn a_course_that_reads_outside_its_folder_is_not_packed() {
    let course = Scratch::course("[[exercise]]\nname = 'greedy'\nhidden = 'reports/mazes'");
    course.write("reports/mazes/a.toml", course.read("graphs/released/simple.toml"));
    course.write("program", [&b"\x7fELF"[..], &[0; 14], &[0x3e, 0]].concat());
    let args = ["export", "--format", "gradescope", "--out", "a.zip", "--binary", "program"];
    course.run(&args).exits(2).says("cannot be packed");
}

#[test]
fn classroom_gets_a_partial_mark_without_the_contest() {
    let course = Scratch::course("[[exercise]]\nname = 'greedy'\n[[exercise]]\nname = 'dealer'");
    course.write(GREEDY, BOT);
    let mut command = course.command(&["autograde", "--format", "github-classroom"]);
    let result = Ran::from(command.env("GITHUB_OUTPUT", course.path("outputs"))).exits(0).json();
    let test = &result["tests"][0];
    assert!(result["status"] == "pass" && (1.0..100.0).contains(&test["score"].as_f64().unwrap()));
    assert!(test["message"].as_str().unwrap().contains("dealer is marked against the class"));
    let outputs = course.read("outputs");
    let encoded = outputs.strip_prefix("result=").unwrap().trim_end();
    let decoded = base64::engine::general_purpose::STANDARD.decode(encoded).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&decoded).unwrap(), result);
}

#[test]
fn a_students_fault_is_a_zero_and_ours_is_no_result() {
    let class = Class::new(DUE);
    let args = ["autograde", "work", "--format", "gradescope"];
    class.write(&format!("work/{GREEDY}"), "fn broken(");
    assert_eq!(class.run(&args).exits(0).says("does not compile").json()["score"], 0.0);
    class.write(&format!("work/{GREEDY}"), BOT);
    class.write("late.json", metadata("u0000001@example.edu", "2026-10-25T00:00:00Z"));
    let late = class.run(&[&args[..], &["--metadata", "late.json"]].concat());
    assert_eq!(late.exits(0).says("5 hours late").json()["score"], 0.0);
    let failed = Ran::from(class.command(&args).env("BOTMARK_RUSTC", class.path("absent")));
    assert_eq!(failed.exits(1).says("harness fault").stdout, "");
}
