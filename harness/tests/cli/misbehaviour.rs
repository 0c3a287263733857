//! Bots that go wrong at run time, and source that reaches for what is not its own.

use crate::support::{GREEDY, Ran, Scratch, WANDER, bot};

/// A bot's `choose`, its outcome, and its fault's name.
const RUN_TIME: &[(&str, &str, &str)] = &[
    ("loop { std::hint::black_box(&here); }", "out-of-fuel", "out-of-fuel"),
    ("loop { println!(\"at {:?}\", here.node()); }", "out-of-fuel", "too-much-output"),
    (
        "let big = vec![1u8; 60_000]; loop { here.leave_message(&big); }",
        "out-of-fuel",
        "out-of-fuel",
    ),
    (
        "let mut big = vec![1u8; 8 << 20]; loop { big.fill(2); std::hint::black_box(&mut big); }",
        "out-of-fuel",
        "out-of-fuel",
    ),
    (
        "fn dive(n: u64) -> u64 { std::hint::black_box(dive(n + 1)) + 1 } dive(0); Move::Leave",
        "stack-overflow",
        "stack-overflow",
    ),
    ("std::hint::black_box(&mut [1u8; 2 << 20]); Move::Leave", "stack-overflow", "stack-overflow"),
    (
        "let mut all = Vec::new(); loop { all.push(std::hint::black_box(vec![1u8; 9999])); }",
        "out-of-memory",
        "out-of-memory",
    ),
    (
        "static BIG: std::sync::Mutex<[u8; 20 << 20]> = std::sync::Mutex::new([0; 20 << 20]); std::hint::black_box(&BIG); Move::Leave",
        "out-of-memory",
        "out-of-memory",
    ),
    ("Move::To(NodeId::from(999))", "illegal-move", "illegal-move"),
    ("Move::Leave", "illegal-move", "illegal-move"),
    ("here.leave_message(&vec![0; 65537]); Move::Leave", "illegal-move", "message-too-long"),
    ("botmark_sdk::guest::ask(77, &[]); Move::Leave", "illegal-move", "illegal-move"),
    ("Move::To(here.neighbours()[7])", "panicked", "panicked"),
    ("Move::To(NodeId::from(here.moves_made() - 1))", "panicked", "panicked"),
    ("std::process::exit(0)", "panicked", "panicked"),
];

#[test]
fn each_misbehaving_bot_gets_its_own_outcome_and_the_batch_goes_on() {
    let course =
        Scratch::course("[[exercise]]\nname = 'greedy'\nfuel = 150_000_000\nfuel_strikes = 1");
    let id = |index: usize| format!("u{index:07}");
    for (index, (body, ..)) in RUN_TIME.iter().enumerate() {
        course.hand_in(&id(index), GREEDY, bot(body));
    }
    course.run(&["grade"]).exits(0);
    let (results, marks) = (course.results(), course.marks());
    for (index, (body, outcome, fault)) in RUN_TIME.iter().enumerate() {
        let detail = &results["students"][index]["exercises"][0]["performance"]["detail"];
        let first = &detail["graphs"][0]["generations"][0];
        assert_eq!(
            (first["outcome"].as_str(), first["fault"].as_str()),
            (Some(*outcome), Some(*fault)),
            "{body}"
        );
        let row = &marks[&id(index)];
        assert_eq!(
            [&row["status"], &row["total"], &row["notes"]],
            ["marked", "0.00", &format!("greedy: {fault}")]
        );
    }
}

#[test]
fn a_panic_is_reported_with_its_message_and_line() {
    let course = Scratch::greedy();
    course.write(&format!("work/{GREEDY}"), bot("\npanic!(\"lost with {}\", here.resources())"));
    course.run(&["test", "work"]).exits(1).says(&format!("panicked at {GREEDY}:7: lost with 20"));
}

#[test]
fn source_that_points_outside_does_not_compile_and_reveals_nothing() {
    let course = Scratch::greedy();
    course.write("secret.rs", "pub const ANSWER: u8 = swordfish;");
    course.write("work/code/bots/sequential/broken.rs", "fn oops( {");
    let (secret, absent) = (course.path("secret.rs"), course.path("absent.rs"));
    let climbing = format!("{}{}", "../".repeat(12), secret.display());
    let attempts = [
        format!("const A: &str = include_str!({secret:?});"),
        format!("const A: &str = include_str!({absent:?});"),
        format!("compile_error!(include_str!({climbing:?}));"),
        format!("use std::include_bytes as peek; const A: &[u8] = peek!({secret:?});"),
        format!("#[path = {secret:?}] mod secret;"),
        format!("include!({secret:?});"),
        // A fatal error stops rustc before it lists what it read.
        format!(
            "compile_error!(include_str!({secret:?})); macro_rules! late {{ () => {{ mod broken; }} }} late!();"
        ),
        "const A: Option<&str> = option_env!(\"PASSWORD\");".to_owned(),
        "compile_error!(env!(\"PASSWORD\"));".to_owned(),
    ];
    for landlock in [true, false] {
        for attempt in &attempts {
            course.write(
                &format!("work/{GREEDY}"),
                format!("{}{attempt} // {landlock}", bot(WANDER)),
            );
            let mut test = course.command(&["test", "work", "--json"]);
            test.env("PASSWORD", "swordfish")
                .envs((!landlock).then_some(("BOTMARK_NO_LANDLOCK", "1")));
            let ran = Ran::from(&mut test).exits(1);
            assert_eq!(ran.json()["exercises"][0]["status"], "compile-error", "{attempt}");
            for leak in ["swordfish", "No such file", "Permission denied"] {
                assert!(!ran.stdout.contains(leak), "{attempt}: {}", ran.stdout);
            }
        }
    }
}

#[test]
fn unsafe_code_and_deep_nesting_are_refused() {
    let course = Scratch::greedy();
    let deep = format!("const A: u8 = {}1{};", "(".repeat(50_000), ")".repeat(50_000));
    for (extra, message) in [
        (
            "#[allow(unsafe_code)] fn f() { unsafe { std::hint::unreachable_unchecked() } }",
            "unsafe",
        ),
        ("unsafe extern \"C\" { safe fn escape(); }", "unsafe"),
        (&deep, "nested"),
    ] {
        course.write(&format!("work/{GREEDY}"), bot(WANDER) + extra);
        course
            .run(&["test", "work"])
            .exits(1)
            .says("does not compile")
            .says(message)
            .says("greedy_bot.rs:9");
    }
}
