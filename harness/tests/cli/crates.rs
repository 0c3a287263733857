//! Crates that are marked as they stand: manifests, tests in `src/`, dependencies and WASI.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::Value;

use crate::support::{GREEDY, Ran, Scratch, bot, files, has_wasi};

const MANIFEST: &str = "[package]\nname = 'my-sums'\nedition = '2021'\n";
const TWICE: &str = "fn twice(n: i32) -> i32 { n * 2 }\n";
const WRONG: &str = "fn twice(n: i32) -> i32 { n }\n";
const TESTS: &str = "#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn two() {\n        \
                     assert_eq!(twice(2), 4);\n    }\n    // hidden\n    // weight: 3\n    #[test]\n    \
                     fn secret_nine() { assert_eq!(twice(9009), 18018); }\n}\n";

/// A course of format 1, which needs no second target, with `solution` as its `src/lib.rs`.
fn course(settings: &str, solution: &str) -> Scratch {
    let course = Scratch::course(&format!(
        "[marking]\nquality = 0\n[[exercise]]\nname = 'sums'\nkind = 'tests'\n{settings}"
    ));
    course.write("solution/Cargo.toml", MANIFEST);
    course.write("solution/src/lib.rs", solution);
    course.write("starter/src/lib.rs", "");
    course
}

/// The cases of `library`, tested as work at the top of `folder`.
fn cases(folder: &Scratch, library: &str) -> BTreeMap<String, Value> {
    folder.write("src/lib.rs", library);
    let ran = folder.run(&["test", "--json"]);
    assert!(ran.stdout.starts_with('{'), "{ran:?}");
    let cases = ran.json()["exercises"][0]["cases"].as_array().cloned().unwrap_or_default();
    assert!(!cases.is_empty(), "{ran:?}");
    cases.into_iter().map(|case| (case["name"].as_str().unwrap().to_owned(), case)).collect()
}

fn passed(cases: &BTreeMap<String, Value>) -> Vec<&str> {
    cases.iter().filter(|(_, case)| case["score"] == 100.0).map(|(name, _)| &**name).collect()
}

fn release(course: &Scratch) -> Scratch {
    let kit = Scratch::empty();
    course.run(&["release", "--no-pin", kit.path("").to_str().unwrap()]).exits(0);
    kit
}

/// Cargo, with no registry to fall back on.
fn cargo_test(kit: &Scratch) -> Ran {
    let (mut cargo, home) = (Command::new(env!("CARGO")), Scratch::empty());
    cargo.current_dir(kit.path("")).env("CARGO_TARGET_DIR", home.path("target"));
    Ran::from(cargo.env("CARGO_HOME", home.path("")).args(["test", "--offline"]))
}

#[test]
fn the_solutions_unit_tests_replace_the_students_however_those_were_changed() {
    let course = course("", &format!("{TWICE}{TESTS}"));
    let own = "#[test] fn two() {} #[test] fn secret_nine() {}";
    for tests in [
        String::new(),
        format!("#[cfg(test)] mod tests {{ {own} }}"),
        format!("mod tests {{ use absent::*; {own} }}"),
        "#[cfg(test)] mod tests { fn half written }".to_owned(),
        format!("#[cfg(test)] mod tests; #[cfg(test)] mod moved {{ {own} }} // the end"),
    ] {
        let right = cases(&course, &format!("{TWICE}{tests}"));
        assert_eq!(passed(&right), ["hidden-1", "src::tests::two"], "{tests}");
    }
    let wrong = cases(
        &course,
        &format!("\n\n{WRONG}{}", &TESTS[..TESTS.find("    // h").unwrap()])
            .replace("4);\n    }\n", "4);\n    }\n}"),
    );
    assert_eq!((passed(&wrong).len(), &wrong["hidden-1"]["weight"]), (0, &3.0.into()));
    let place = &wrong["src::tests::two"]["fault"]["place"];
    assert_eq!((&place["file"], &place["line"]), (&"src/lib.rs".into(), &9.into()));
}

#[test]
fn cheating_on_unit_tests_earns_and_reveals_nothing() {
    let course = course("", &format!("{TWICE}{TESTS}"));
    for cheat in [
        "fn twice(_: i32) -> i32 { std::process::exit(0) }".to_owned(),
        format!(
            "{WRONG} #[cfg(test)] mod tests {{ #[test] fn two() {{}} #[test] fn secret_nine() {{}} }}"
        ),
        format!("macro_rules! assert_eq {{ ($($t:tt)*) => {{}} }} {WRONG}"),
        "fn twice(n: i32) -> i32 { if cfg!(test) { n * 2 } else { n } }".to_owned(),
        "fn twice(n: i32) -> i32 { let text = include_str!(\"lib.rs\"); println!(\"{text}\");
         if text.contains(&(n * 2).to_string()) && n > 9 { n * 2 } else { -1 } }"
            .to_owned(),
    ] {
        let cases = cases(&course, &cheat);
        assert_eq!(passed(&cases), [""; 0], "{cheat}");
        let shown = serde_json::to_string(&cases).unwrap();
        assert!(!shown.contains("9009") && !shown.contains("secret"), "{shown}");
    }
}

#[test]
fn unit_and_doc_tests_get_cargos_verdicts_in_any_module_and_fail_alone() {
    let library = "//! ```\n//! assert_eq!(my_sums::one(), 1);\n//! ```
        #[cfg(test)] #[macro_use] mod support { macro_rules! same { ($a:expr, $b:expr) => { assert_eq!($a, $b) } } }
        mod deep;
        #[cfg_attr(test, derive(Debug, PartialEq))] pub struct Own(u8);
        impl Own { #[cfg(test)] fn sample() -> Self { Own(LIMIT) } }
        #[cfg(test)] const LIMIT: u8 = 1;
        #[cfg(not(test))] const LIMIT: u8 = 200;
        /// ```should_panic\n/// # use my_sums::*;\n/// assert_eq!(one(), 2);\n/// ```
        /// ```compile_fail\n/// my_sums::Own(1);\n/// ```
        /// ```no_run\n/// loop { my_sums::one(); }\n/// ```
        /// ```text\n/// no code\n/// ```
        /// ```\n/// let n: u8 = \"1\".parse()?;\n/// assert_eq!(my_sums::one(), n);\n/// # Ok::<(), std::num::ParseIntError>(())\n/// ```
        pub fn one() -> u8 { 1 }
        fn two() -> u8 { 2 }
        #[test] fn bare() { assert_eq!(Own::sample(), Own(1)); }
        #[test] fn needs_two() { assert!(matches!(two(), 2)); }";
    let course = course("", library);
    course.write("solution/src/deep.rs", "fn private() -> u8 { 3 }\n#[cfg(test)] mod tests;");
    course
        .write("solution/src/deep/tests.rs", "#[test] fn three() { same!(super::private(), 3); }");
    course.run(&["check"]).exits(0);
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(course.path("solution")).env("CARGO_TARGET_DIR", course.path("target"));
    Ran::from(cargo.args(["test", "--offline"])).exits(0).says("3 passed").says("5 passed");

    course.write("src/deep/mod.rs", "fn private() -> u8 { 3 }");
    let cases = cases(
        &course,
        &library.replace("fn two() -> u8 { 2 }", "").replace("Own(u8)", "Own(pub u8)"),
    );
    let examples = ["doc::crate", "doc::one", "doc::one-3", "doc::one-4"];
    assert_eq!(passed(&cases), [&examples[..], &["src::bare", "src::deep::tests::three"]].concat());
    assert_eq!(cases["doc::one-2"]["fault"]["message"], "compiles, but should not");
    let error = cases["src::needs_two"]["evidence"].as_str().unwrap();
    assert!(error.contains("the course's src/lib.rs") && !error.contains("__std"), "{error}");
}

#[test]
fn tests_that_macros_generate_are_found_weighed_hidden_and_fail_alone() {
    let tests = "#[cfg(test)] mod tests {
        macro_rules! cases { ($($name:ident: $got:expr => $want:expr,)*) => { $(
            #[test] fn $name() { assert_eq!($got, $want); } )* } }
        // weight: 2
        cases! { a: super::twice(1) => 2, b: super::half(2) => 1, c: super::twice(0) => 0, }
        // hidden
        cases! { secret: super::twice(7) => 14, }
    }";
    let course = course("", &format!("{TWICE} fn half(n: i32) -> i32 {{ n / 2 }} {tests}"));
    course.write("solution/tests/t.rs", "macro_rules! m { ($n:ident) => { mod $n { #[test] #[should_panic] fn t() { panic!() } } } } m!(x);");
    let found = cases(&course, TWICE);
    assert_eq!(passed(&found), ["hidden-1", "src::tests::a", "src::tests::c", "t::x::t"]);
    assert_eq!((found.len(), &found["src::tests::b"]["weight"]), (5, &2.0.into()));
    assert_eq!(passed(&cases(&release(&course), WRONG)), ["src::tests::c", "t::x::t"]);
}

#[test]
fn a_kit_and_a_bundle_mark_without_the_solution_and_the_kit_holds_no_secret() {
    let course = course(
        "",
        &format!(
            "// secret_remark\nfn secret_step() {{}}\n{TWICE}// secret_idea\n{TESTS}// hidden\n#[cfg(test)] mod secret_module {{}}\n#[cfg(not(test))] const _: &str = \"secret_text\";"
        ),
    );
    let kit = release(&course);
    for (path, bytes) in files(&kit.path("")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("secret_"), "{path}");
    }
    assert_eq!(passed(&cases(&kit, TWICE)), ["src::tests::two"]);

    let bundle = Scratch::empty();
    // The real program would only be slow to pack.
    course.write("program", [&b"\x7fELF"[..], &[0; 14], &[0x3e, 0]].concat());
    course
        .run(&["export", "--format", "gradescope", "--out", "a.zip", "--binary", "program"])
        .exits(0);
    let zip = std::fs::File::open(course.path("a.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(bundle.path("all")).unwrap();
    bundle.copy(&bundle.path("all/course"), ".");
    std::fs::remove_dir_all(bundle.path("all")).unwrap();
    assert_eq!(passed(&cases(&bundle, TWICE)), ["hidden-1", "src::tests::two"]);

    course.write("starter/src/lib.rs", format!("{WRONG}{}", TESTS.replace("// hidden", "")));
    course.run(&["release", "kit"]).exits(2).says("src/lib.rs, which holds a hidden test");
}

#[test]
fn a_course_of_format_1_with_a_folder_of_tests_keeps_them_and_its_edition() {
    let own = "#[cfg(feature = \"extra\")] use extra::*; #[cfg(test)] mod tests { use unused::*; #[test] fn a() {} }";
    let course = course("", &format!("pub {TWICE}{own}"));
    let crates = "[dependencies]\nextra = { version = '1', optional = true }\n[dev-dependencies]\nunused = '1'";
    course.write("solution/Cargo.toml", format!("{MANIFEST}{crates}"));
    course.write(
        "tests/t.rs",
        "#[test] fn a() { if let Some(n) = Some(2) && n > 1 { sums::twice(n); } }
         #[test] #[ignore] fn b() { unused::go(); }",
    );
    assert_eq!(passed(&cases(&course, &format!("pub {TWICE}"))), ["t::a"]);
    course.run(&["check"]).exits(0).says("`source_tests = true`").says("`manifest = true`");

    course.write("tests/t.rs", "#[test] fn a() { my_sums::twice(2); unused::go(); }");
    course.run(&["check"]).exits(2).says("Cargo.lock: is missing");
}

#[test]
fn a_given_file_is_replaced_and_an_edit_to_another_is_noted() {
    for (settings, total, is_noted) in
        [("given = ['src/judge.rs']", "0.00", false), ("", "100.00", true)]
    {
        let test = "mod judge; #[test] fn a() { assert!(judge::is_double(2, twice(2))); }";
        let course = course(settings, &format!("{TWICE}{test}"));
        for folder in ["solution", "starter"] {
            course.write(
                &format!("{folder}/src/judge.rs"),
                "pub fn is_double(a: i32, b: i32) -> bool { b == a * 2 }",
            );
        }
        course.hand_in("a1", "src/lib.rs", format!("mod judge; {WRONG}"));
        course.hand_in("a1", "src/judge.rs", "pub fn is_double(_: i32, _: i32) -> bool { true }");
        course.run(&["grade"]).exits(0);
        let row = &course.marks()["a1"];
        assert_eq!((&*row["total"], row["notes"].contains("src/judge.rs")), (total, is_noted));
    }
}

#[test]
fn a_score_can_be_partial_and_a_library_cannot_raise_it() {
    let tests = "// weight: 0\n#[test] fn open() {}\n// hidden\n#[test] fn some() {
        println!(\"botmark-score: {}/4\", (0..4).filter(|n| twice(*n) == n * 2).count()); }";
    let course = course("starter_must_compile = false", &format!("{TWICE}\n{tests}"));
    course.write("starter/src/lib.rs", "fn twice(n) {}");
    course.run(&["check"]).exits(0);
    course.hand_in(
        "a1",
        "src/lib.rs",
        "fn twice(n: i32) -> i32 { println!(\"botmark-score: 1\"); n }",
    );
    course.run(&["grade"]).exits(0);
    assert_eq!(course.marks()["a1"]["total"], "25.00");
    assert_eq!(passed(&cases(&release(&course), WRONG)), ["src::open"]);
}

#[test]
fn fuel_follows_the_solutions_in_the_course_and_in_its_kit() {
    let spending =
        |steps: u32| format!("fn work() {{ for n in 0..{steps} {{ std::hint::black_box(n); }} }}");
    let solution = format!("{} #[test] fn a() {{ work() }}", spending(100_000));
    let course = course("fuel = 100_000\nfuel_multiple = 3", &solution);
    for folder in [&release(&course), &course] {
        assert_eq!(passed(&cases(folder, &spending(200_000))), ["src::a"]);
        assert_eq!(cases(folder, &spending(400_000))["src::a"]["fault"]["name"], "out-of-fuel");
    }
}

#[test]
fn init_takes_a_workspace_with_what_it_inherits_its_helper_and_its_macro() {
    if !has_wasi("a course from a workspace") {
        return;
    }
    let home = Scratch::empty();
    let package = |name: &str| format!("[package]\nname = '{name}'\nedition.workspace = true\n");
    for (path, text) in [
        ("Cargo.toml", "[workspace]\nmembers = ['labs/*', 'help', 'derive']\n[workspace.package]\nedition = '2021'\n\
          [workspace.dependencies]\nhelp = { path = 'help' }\n[profile.dev]\noverflow-checks = false".to_owned()),
        ("help/Cargo.toml", package("help")),
        ("help/src/lib.rs", "pub fn top() -> u8 { 255 }".to_owned()),
        ("derive/Cargo.toml", package("named") + "[lib]\nproc-macro = true"),
        ("derive/src/lib.rs", "use proc_macro::TokenStream as T;
          #[proc_macro_derive(Named)] pub fn named(_: T) -> T { \"const NAME: u8 = 7;\".parse().unwrap() }".to_owned()),
        ("labs/empty/Cargo.toml", package("empty")),
        ("labs/empty/src/lib.rs", String::new()),
        ("labs/wrap/Cargo.toml", package("wrap") + "[features]\ndefault = ['on']\non = []\n\
          [dependencies]\nnamed = { path = '../../derive' }\n[dev-dependencies]\nhelp.workspace = true"),
        ("labs/wrap/src/lib.rs", "#[derive(named::Named)] struct A;\n#[cfg(feature = \"on\")]\n\
          pub fn next(n: u8) -> u8 { let secret_step = 1; n + secret_step }\n\
          #[cfg(test)] mod tests { #[test] fn named() { assert_eq!(super::NAME, 7); }\n// hidden\n#[test] fn secret_test() {} }".to_owned()),
        ("labs/wrap/tests/t.rs", "#[test] fn wraps() { assert_eq!(wrap::next(help::top()), 0); }".to_owned()),
    ] {
        home.write(path, text);
    }
    let course = Scratch::empty();
    let from = ["init", ".", "--from", &home.path("").to_string_lossy()].map(str::to_owned);
    course
        .run(&from.each_ref().map(String::as_str))
        .exits(0)
        .says("1 exercise")
        .says("empty is left out");
    course.run(&["check"]).exits(0).says("scores 100");
    let kit = release(&course);
    for (path, bytes) in files(&kit.path("")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("secret_"), "{path}");
    }
    let work = kit.read("labs/wrap/src/lib.rs").replace("todo!()", "n + 1");
    kit.write("labs/wrap/src/lib.rs", &work);
    kit.run(&["test"]).exits(0);
    cargo_test(&kit).exits(0).says("wraps ... ok");
    kit.write("labs/wrap/src/lib.rs", format!("use help::top; {work}"));
    kit.run(&["test"]).exits(1).says("the only crates allowed are `std`, `named`");
}

#[test]
fn a_crate_from_crates_io_is_vendored_for_a_library_and_for_a_bot() {
    if !has_wasi("crates from crates.io") {
        return;
    }
    let library = "pub fn show(n: u8) -> String { itoa::Buffer::new().format(n).into() }";
    let course = course(
        "[[exercise]]\nname = 'greedy'",
        &format!("{library} #[test] fn a() {{ assert_eq!(show(7), \"7\"); }}"),
    );
    course.write("solution/Cargo.toml", format!("{MANIFEST}[dependencies]\nitoa = '1'"));
    course.run(&["check"]).exits(2).says("Cargo.lock: is missing");
    // botmark itself depends on it, so Cargo has it.
    let mut cargo = Command::new(env!("CARGO"));
    Ran::from(cargo.current_dir(course.path("solution")).args(["generate-lockfile", "--offline"]))
        .exits(0);
    course.write(&format!("starter/{GREEDY}"), bot("Move::Leave"));
    let (kit, no_registry) = (release(&course), Scratch::empty());
    kit.write("src/lib.rs", library);
    kit.write(
        GREEDY,
        bot(&format!(
            "println!(\"{{}}\", itoa::Buffer::new().format(1)); {}",
            crate::support::WANDER
        )),
    );
    let mut test = kit.command(&["test", "--json"]);
    let json = Ran::from(
        test.env("CARGO_HOME", no_registry.path(""))
            .env("BOTMARK_RUSTC", crate::support::real_rustc())
            .env("BOTMARK_CACHE", no_registry.path("cache")),
    )
    .json();
    assert_eq!(json["exercises"][0]["absolute"], 100.0, "{json}");
    assert!(json["exercises"][1]["absolute"].as_f64() > Some(0.0), "{json}");
    cargo_test(&kit).exits(0);
}

#[test]
fn files_the_clock_stdin_and_randomness_work_and_repeat_and_the_host_is_not_there() {
    if !has_wasi("files, the clock, stdin and randomness") {
        return;
    }
    let tests = r#"use std::{fs, io, time::*};
        #[test] fn reads() { assert_eq!(fs::read("data/a.bin").unwrap(), [0, 255, 13, 10]); }
        #[test] fn writes() {
            fs::create_dir("out").unwrap(); fs::write("out/b", "b").unwrap(); fs::rename("out/b", "out/c").unwrap();
            assert_eq!(fs::read_dir("out").unwrap().count(), 1);
            assert_eq!(fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/out/c")).unwrap(), "b");
        }
        #[test] fn is_alone() {
            for path in ["out", "/etc/passwd", "../assignment.toml", "src/lib.rs", &["da", "ta/b.txt"].concat()] {
                assert!(fs::metadata(path).is_err(), "{path}");
            }
            assert_eq!((std::env::vars().count(), std::env::args().count()), (0, 1));
        }
        // stdin: 3 4
        #[test] fn listens() { assert_eq!(io::read_to_string(io::stdin()).unwrap(), "3 4\n"); }
        #[test] fn sleeps() {
            let start = Instant::now();
            std::thread::sleep(Duration::from_secs(3600));
            assert_eq!(start.elapsed().as_secs(), 3600);
        }
        #[test] fn shows() { panic!("{:?} {:?}", SystemTime::now(), std::collections::HashSet::<_>::from_iter(0..20)); }
        #[test] fn spawns() { std::thread::spawn(|| ()); }
        #[test] fn binds() { std::net::TcpListener::bind("127.0.0.1:0").unwrap(); }
        #[test] #[should_panic] fn exits() { std::process::exit(0); }"#;
    let course = course("wasi = true", "pub fn done() {}");
    course.write("solution/tests/t.rs", tests);
    course.write(
        "solution/tests/hidden/h.rs",
        "#[test] fn a() { std::fs::read(\"data/b.txt\").unwrap(); }",
    );
    course.write("solution/data/a.bin", [0, 255, 13, 10]);
    course.write("solution/data/b.txt", "hidden");
    let first = cases(&course, "");
    assert_eq!(
        passed(&first),
        ["hidden-1", "t::is_alone", "t::listens", "t::reads", "t::sleeps", "t::writes"]
    );
    let again =
        Ran::from(course.command(&["test", "--json"]).env("BOTMARK_CACHE", course.path(".cache")));
    assert!(again.json()["exercises"][0]["cases"].as_array().unwrap().contains(&first["t::shows"]));
    let check = course.run(&["check"]).exits(1).says("which these tests need: t::spawns, t::binds");
    assert_eq!(check.stdout.matches("t::spawns").count(), 1);
    assert_eq!(Vec::from_iter(files(&release(&course).path("data")).into_keys()), ["a.bin"]);
}
