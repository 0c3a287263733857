//! Gradescope and CI runners.

use base64::Engine;
use serde_json::{Value, json};

use super::class::{BOT, Class, DUE, GREEDY};
use crate::support::{Ran, Scratch, files};
use crate::workbooks::xlsx;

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
fn a_ci_runner_gets_a_partial_mark_without_the_contest() {
    let course = Scratch::course("[[exercise]]\nname = 'greedy'\n[[exercise]]\nname = 'dealer'");
    course.write(GREEDY, BOT);
    let mut command = course.command(&["autograde", "--format", "github-classroom"]);
    let result = Ran::from(command.env("GITHUB_OUTPUT", course.path("outputs"))).exits(0).json();
    let test = &result["tests"][0];
    assert!(result["status"] == "pass" && (1.0..100.0).contains(&test["score"].as_f64().unwrap()));
    assert!(test["message"].as_str().unwrap().contains("dealer is marked against the class"));
    assert_eq!(course.run(&["autograde", "--format", "ci"]).json(), result);
    let share = course.run(&["autograde", "--format", "ci", "--out-of", "50"]).json();
    assert_eq!((&result["max_score"], &share["max_score"]), (&json!(100), &json!(50)));
    let half = share["tests"][0]["score"].as_f64().unwrap();
    assert!((half * 2.0 - test["score"].as_f64().unwrap()).abs() < 0.02);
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

/// The course's bundle, unpacked.
fn bundle(course: &Scratch, more: &[&str]) -> Scratch {
    course.write("program", [&b"\x7fELF"[..], &[0; 14], &[0x3e, 0]].concat());
    let args = ["export", "--format", "gradescope", "--out", "a.zip", "--binary", "program"];
    course.run(&[&args, more].concat()).exits(0);
    let machine = Scratch::empty();
    let mut zip = zip::ZipArchive::new(std::fs::File::open(course.path("a.zip")).unwrap()).unwrap();
    zip.extract(machine.path("source")).unwrap();
    machine
}

#[test]
fn the_bundle_holds_nothing_private_and_gives_a_group_its_best_terms() {
    let rules = format!("{DUE}\nlate = 25\nmax_days_late = 2\nuse_backup = ['private']");
    let course =
        Scratch::course(&format!("# private\n[intake]\n{rules}\n[[exercise]]\nname = 'greedy'"));
    let roster = "id,name,email,slip_days\na1,private,private@example.edu,\nb2,private,b@example.edu,\nc3,private,,9";
    course.write("roster.csv", roster);
    course.write("extensions.xlsx", xlsx(&[("A", "id,deadline,reason\nb2,2026-10-27,private")]));
    course.write("waivers.csv", "student_id,reason,by\nd4,private,private");
    course.write("holds.csv", "student_id,reason\na1,private");
    course.write("graphs/private.txt", "private");
    let machine = bundle(&course, &["--out-of", "30"]);
    for (path, bytes) in files(&machine.path("source/course")) {
        assert!(!String::from_utf8(bytes).unwrap().contains("private"), "{path}");
    }
    assert!(machine.read("source/run_autograder").contains("gradescope --out-of 30 "));

    machine.write(&format!("work/{GREEDY}"), BOT);
    let score = |users: Value| {
        let about = json!({ "created_at": "2026-10-27T12:00:00Z", "assignment": { "total_points": 40 }, "users": users });
        machine.write("about.json", about.to_string());
        let args = "autograde work --course source/course --format gradescope --metadata about.json --out-of 30";
        let results = machine.run(&Vec::from_iter(args.split(' '))).exits(0).json();
        (results["score"].as_f64().unwrap(), results["tests"][1]["max_score"].as_f64())
    };
    let [late, extended, slipped, waived] = [
        json!({ "sid": "a1" }),
        json!({ "email": "B@example.edu" }),
        json!({ "sid": "c3" }),
        json!({ "sid": "d4" }),
    ];
    let (full, most) = score(json!([extended]));
    assert!(full > 0.0 && most == Some(30.0));
    assert_eq!(score(json!([late])).0, 0.0);
    assert_eq!(score(json!([late, waived, extended, slipped])).0, full);
    assert!((score(json!([late, waived])).0 - full / 4.0).abs() < 0.01);
    assert!(machine.read("source/course/slip_days.csv").contains("c3,9"));
}

#[test]
fn the_bundle_holds_the_tests_that_run_and_their_helpers_alone() {
    let course = Scratch::empty();
    course.run(&["init", ".", "--template", "tests"]).exits(0);
    course.write("tests/helper/mod.rs", "pub fn two() -> i32 { 2 }");
    course.write(
        "tests/hidden/more.rs",
        "mod helper;\n#[test] fn two() { assert_eq!(helper::two(), 2); }",
    );
    course.write("tests/hidden/notes.txt", "Who asked for what.");
    let packed = files(&bundle(&course, &[]).path("source/course"));
    assert!(
        packed.contains_key("tests/helper/mod.rs") && packed.contains_key("tests/hidden/more.rs")
    );
    assert!(!packed.contains_key("tests/hidden/notes.txt"));
    for template in ["maze", "nim"] {
        let course = Scratch::empty();
        course.run(&["init", ".", "--template", template]).exits(0);
        assert!(bundle(&course, &[]).path("source/course/assignment.toml").exists());
    }
}
