//! Bots that go wrong at run time, and source that reaches for what is not its own.

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{GREEDY, Ran, Scratch, WANDER, bot, solution};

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
    (
        "loop { botmark_sdk::guest::print(format_args!(\"\\x1b[2J{:9999}\", 0)); }",
        "out-of-fuel",
        "too-much-output",
    ),
    ("panic!(\"\\x1b[2J=1+1{}\", \"<b>\".repeat(99_999))", "panicked", "panicked"),
    (
        "std::panic::set_hook(Box::new(|_| loop { std::hint::black_box(0); })); panic!()",
        "out-of-fuel",
        "out-of-fuel",
    ),
    ("std::process::exit(0)", "panicked", "panicked"),
];

/// What is added to a sound bot, and part of its compile error.
const COMPILE_TIME: &[(&str, &str)] = &[
    ("const N: u8 = loop {};", "taking a long time"),
    ("#[allow(long_running_const_eval)] const N: u8 = loop {};", "s of CPU time"),
    ("macro_rules! again { () => { again!(); } } again!();", "recursion limit"),
    (
        "macro_rules! twice { ($($t:tt)*) => { twice!($($t)* $($t)*); } } twice!(a);",
        "more than the limit",
    ),
    ("#[used] static BIG: [u8; 1 << 28] = [1; 1 << 28];", "more than the limit"),
    ("const A: &str = include_str!(\"/dev/zero\");", "outside the submission"),
    (
        "const A: &str = include_str!(\"../../../../../u1000000/code/bots/sequential/greedy_bot.rs\");",
        "outside the submission",
    ),
    ("const A: &str = env!(\"HOME\");", "outside the submission"),
    ("#[path = \"greedy_bot.rs\"] mod itself;", "circular modules"),
    ("mod absent;", "file not found for module"),
    ("#[unsafe(no_mangle)] fn botmark_call() {}", "no_mangle"),
    ("extern crate serde;", "can't find crate"),
    ("compile_error!(\"\\x1b[2J=1+1 <script>\");", "=1+1 <script>"),
    ("/* never closed", "unterminated block comment"),
    ("fn open() {", "unclosed delimiter"),
];

fn zip(names: &[&str], options: SimpleFileOptions, contents: &[u8]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        zip.start_file(*name, options).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn bad_archives() -> Vec<Vec<u8>> {
    let (options, source) = (SimpleFileOptions::default(), bot(WANDER).into_bytes());
    let sound = zip(&[GREEDY], options, &source);
    let mut linked = ZipWriter::new(Cursor::new(Vec::new()));
    linked.add_symlink(GREEDY, "/etc/hostname", options).unwrap();
    let mut twins = ZipWriter::new_append(Cursor::new(sound.clone())).unwrap();
    twins.start_file(GREEDY.to_uppercase(), options).unwrap();
    twins.write_all(bot("Move::Leave").as_bytes()).unwrap();
    let mut flipped =
        zip(&[GREEDY], options.compression_method(zip::CompressionMethod::Stored), &source);
    flipped[120] ^= 1;
    vec![
        Vec::new(),
        b"not a zip".to_vec(),
        sound[..sound.len() / 2].to_vec(),
        flipped,
        linked.finish().unwrap().into_inner(),
        zip(&[GREEDY, "../../escape.rs"], options, &source),
        zip(&[GREEDY, "/absolute.rs"], options, &source),
        zip(&[&format!("{}{GREEDY}", "a/".repeat(200))], options, &source),
        zip(&[GREEDY], options, &vec![b' '; 20 << 20]),
        twins.finish().unwrap().into_inner(),
    ]
}

#[test]
fn each_misbehaving_submission_gets_its_own_verdict_and_honest_scores_stand() {
    let course =
        Scratch::course("[[exercise]]\nname = 'greedy'\nfuel = 150_000_000\nfuel_strikes = 1");
    course.hand_in("u1000000", GREEDY, bot(WANDER));
    course.copy(&solution().join("code/bots"), "submissions/u1000001/code/bots");
    let attempt = |results: &Value, id: &str| {
        let students = results["students"].as_array().unwrap();
        students.iter().find(|student| student["id"] == id).unwrap()["exercises"][0].clone()
    };
    course.run(&["grade"]).exits(0);
    let alone = course.results();

    let id = |group: usize, index: usize| format!("u{group}{index:06}");
    let archives = bad_archives();
    assert!(RUN_TIME.len() + COMPILE_TIME.len() + archives.len() >= 40);
    for (index, (body, ..)) in RUN_TIME.iter().enumerate() {
        course.hand_in(&id(2, index), GREEDY, bot(body));
    }
    for (index, (extra, _)) in COMPILE_TIME.iter().enumerate() {
        course.hand_in(&id(3, index), GREEDY, bot(WANDER) + extra);
    }
    for (index, archive) in archives.iter().enumerate() {
        course.write(&format!("submissions/{}.zip", id(4, index)), archive);
    }
    let ran = course.run(&["grade"]);
    assert!(
        !ran.stdout.contains(['\x1b']) && !ran.stdout.contains("harness fault"),
        "{}",
        ran.stdout
    );

    let (results, marks) = (course.results(), course.marks());
    for honest in ["u1000000", "u1000001"] {
        assert_eq!(
            attempt(&results, honest)["performance"],
            attempt(&alone, honest)["performance"]
        );
    }
    for (index, (body, outcome, fault)) in RUN_TIME.iter().enumerate() {
        let first = &attempt(&results, &id(2, index))["performance"]["detail"]["graphs"][0]["generations"]
            [0];
        assert_eq!(
            (first["outcome"].as_str(), first["fault"].as_str()),
            (Some(*outcome), Some(*fault)),
            "{body}"
        );
        let row = &marks[&id(2, index)];
        assert_eq!(
            [&row["status"], &row["total"], &row["notes"]],
            ["marked", "0.00", &format!("greedy: {fault}")]
        );
    }
    for (index, (extra, expected)) in COMPILE_TIME.iter().enumerate() {
        let error = &attempt(&results, &id(3, index))["compile_error"]["text"];
        assert!(error.as_str().is_some_and(|error| error.contains(expected)), "{extra}: {error}");
    }
    for row in (0..archives.len()).map(|index| &marks[&id(4, index)]) {
        assert!(row["status"] != "marked" && !row["notes"].is_empty(), "{row:?}");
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
