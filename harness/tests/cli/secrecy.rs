//! A canary in every secret place of a course, and none in anything that a student is sent.

use crate::reports::clips;
use crate::support::{GREEDY, Scratch, WANDER, bot};

const SEED: &str = "918273645";

#[test]
fn no_canary_reaches_feedback_an_explanation_or_an_autograder() {
    // The reference solution fails a hidden test too, so `sums` needs attention.
    let course = Scratch::course(
        "[[exercise]]\nname = 'greedy'\n[[exercise]]\nname = 'sums'\nkind = 'tests'\nweight = 0",
    );
    let settings = course.read("assignment.toml").replace("seed = 7", &format!("seed = {SEED}"));
    course.write("assignment.toml", settings);
    course.write(
        "graphs/hidden/canary-maze.toml",
        "entries = ['canary_node']\nexits = ['Out']\nedges = ['canary_node <-> Out']\n[nodes]\ncanary_node = 77\nOut = 0",
    );
    course.write("tests/t.rs", "#[test] fn open() {}");
    course.write("tests/hidden/h.rs", "#[test] fn canary_test() { sums::echo(\"canary input\") }");
    let library = "pub fn echo(text: &str) { panic!(\"{text}\") }";
    course.write("solution/src/lib.rs", library);
    let spy = bot(&format!(
        "if here.moves_made() == 0 && here.resources() > 70 {{ panic!(\"{{}}ary panic\", \"can\") }} {WANDER}"
    ));
    for id in ["u0000001", "canary0002"] {
        course.hand_in(id, GREEDY, &spy);
        course.hand_in(id, "src/lib.rs", library);
    }
    course.write(
        "overrides.csv",
        "student_id,exercise,mark,reason,by\nu0000001,greedy,12,canary reason,canary staff\nu0000001,total,55,canary appeal,\n",
    );
    course.write(
        "inspection.csv",
        "student_id,exercise,mark,marker,comment\nu0000001,greedy,70,canary marker,canary comment\n",
    );
    course.run(&["grade"]).exits(0);

    let page = |folder: &str| {
        let html = course.read(&format!("reports/{folder}/u0000001.html"));
        format!("{html}{:?}", clips(&html))
    };
    let said = |args: &[&str]| course.run(args).exits(0).stdout;
    let for_staff = page("students") + &said(&["explain", "u0000001"]);
    let planted = [
        "-maze", "_node", "_test", " input", " panic", "0002", " reason", " staff", " appeal",
        " marker", " comment",
    ];
    let others = [SEED, "reference solution also fails"];
    for secret in planted.map(|it| format!("canary{it}")).iter().map(String::as_str).chain(others) {
        assert!(for_staff.contains(secret), "{secret} was not planted");
    }
    let autograde = |format| said(&["autograde", "submissions/u0000001", "--format", format]);
    for sent in [
        page("feedback"),
        said(&["explain", "u0000001", "--for-student"]),
        autograde("gradescope"),
        autograde("github-classroom"),
    ] {
        assert!(sent.contains("simple") && sent.contains("for the instructor to mark"), "{sent}");
        for secret in ["canary"].into_iter().chain(others) {
            assert!(!sent.contains(secret), "{secret} is in {sent}");
        }
    }
}
