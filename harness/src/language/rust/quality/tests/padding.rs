//! Padding and hiding never raise a score.

use super::*;
use crate::base::luck::Luck;

/// Loses some, but not all, of every metric.
fn untidy() -> String {
    let body = format!("let foo = 1; go();\n{}{}", "step();\n".repeat(32), nested_ifs(6));
    with_body(&body)
        .replace("extra()", "extra(one: A, two: A, three: A, (four, five, six): B)")
        .replace("/// Remembers where this generation has been.\n", "")
}

fn invented_word(luck: &mut Luck) -> String {
    (0..4).map(|_| ["ka", "lo", "mi", "ru", "te", "zo"][luck.below(6)]).collect()
}

#[test]
fn comments_that_say_nothing_earn_nothing() {
    for comment in [
        "",
        "...",
        "TODO",
        "x x x",
        "This is a function.",
        "let best = go(1);",
        "Works really well",
    ] {
        assert_only(&with_docs(|| comment.into()), "commenting", 0.0);
    }
    let mut numbers = 1..;
    assert_only(
        &with_docs(|| format!("Handles case {}", numbers.next().unwrap())),
        "commenting",
        0.0,
    );
    let echo = TIDY.replace("Remembers where this generation has been.", "The explorers.");
    // The public type's whole share is lost, and three helpers keep a quarter each.
    assert_only(&echo, "commenting", 100.0 * 0.75 / 1.75);
    assert_only(&with_body("// let old = go();\n// stop(old);\ngo();"), "commenting", 97.0);
}

#[test]
fn no_heap_of_padding_raises_any_metric() {
    let before = mark(&untidy());
    assert!(before.metrics.iter().all(|metric| 0.0 < metric.score && metric.score < 100.0));
    let mut luck = Luck::new(2, &["padding"]);
    for _ in 0..30 {
        let (mut padding, mut calls) = (String::new(), String::new());
        let kinds = [luck.below(7), luck.below(7)];
        for serial in 0..luck.below(60) {
            let [name, verb, noun] = [(); 3].map(|()| invented_word(&mut luck));
            let name = format!("{name}{serial}");
            let doc = format!("/// Will {verb} every {noun}.\n");
            let steps = "    go();\n".repeat(4 + luck.below(20));
            padding += &match kinds[luck.below(2)] {
                0 => format!("{doc}pub fn {name}() {{\n{steps}}}\n"),
                1 => format!("{doc}pub struct Unused{name};\n"),
                2 => format!("{doc}pub const LIMIT: u8 = 1;\n"),
                3 => format!("// {verb} {noun}\n\n"),
                4 => format!("pub fn {name}() {{}}\n"),
                5 => format!(
                    "{doc}struct S{name};\nimpl Drop for S{name} {{\n    fn drop() {{\n{steps}}}}}\n"
                ),
                _ => {
                    calls += &format!(", {name}");
                    format!("{doc}pub fn {name}() {{}}\n")
                }
            };
        }
        let after = mark(&(untidy().replace("turn, false", &format!("turn{calls}")) + &padding));
        for name in METRICS {
            assert!(score(&after, name) <= score(&before, name), "{name}:\n{padding}");
        }
    }
}

#[test]
fn generated_code_that_is_in_use_lowers_no_price() {
    let name = |size: usize| format!("stage_{}", "ab".repeat(size));
    let function = |size| format!("fn {}() {{\n{}}}\n", name(size), "    go(1);\n".repeat(size));
    let calls = String::from_iter((4..30).map(|size| format!(", {}", name(size))));
    let used =
        untidy().replace("turn, false", &format!("turn{calls}").replace(", ", ",\n            "));
    let (before, after) =
        (mark(&untidy()), mark(&(used + &String::from_iter((4..30).map(function)))));
    for name in METRICS {
        assert!(score(&after, name) <= score(&before, name), "{name}: {after:#?}");
    }
}

#[test]
fn squeezing_lines_together_costs_layout_and_what_that_caps() {
    let before = mark(&untidy());
    let mut luck = Luck::new(3, &["squeeze"]);
    for odds in 1..20 {
        let squeeze = |line: &str| match !line.contains("//") && luck.below(odds) == 0 {
            true => format!("{line} "),
            false => format!("{line}\n"),
        };
        let after = mark(&untidy().lines().map(squeeze).collect::<String>());
        for name in &METRICS[1..] {
            let capped = score(&before, name).min(score(&after, "layout") + 40.0);
            assert!((score(&after, name) - capped).abs() < 1e-9, "{name}: {after:#?}");
        }
        assert!(score(&after, "layout") <= score(&before, "layout"));
        assert!(odds > 1 || score(&after, "layout") == 0.0);
    }
}

#[test]
fn code_in_a_macro_is_judged_like_any_other() {
    let plain = mark(&untidy());
    let (header, items) =
        untidy().split_once('\n').map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    let items = map_lines(&items, |line| format!("    {line}"));
    for (open, close) in [
        ("wrap! {", "}"),
        ("wrap! { @odd =>", "}"),
        ("wrap!(inner! {", "});"),
        ("/// Writes the whole bot.\nmacro_rules! all { ($($t:tt)*) => { $($t)*", "}}"),
    ] {
        let hidden = mark(&format!("{header}\n{open}\n{items}\n{close}"));
        for name in METRICS {
            assert!(score(&hidden, name) <= score(&plain, name), "{open} {name}: {hidden:#?}");
        }
        assert_eq!(hidden.metrics[2..], plain.metrics[2..], "{open}");
    }
    let disguised = with("strip! {\n    #[test]\n    fn foo() {}\n}");
    assert_only(&disguised, "names", 95.0);
    let buried = format!("{}{items}{}", "wrap! {\n".repeat(20), "}\n".repeat(20));
    assert_eq!(mark(&with(&buried)).score, 0.0);
}

#[test]
fn statements_count_wherever_they_are_put() {
    let body = format!("{}{}", "step();\n".repeat(34), nested_ifs(6));
    let rule = format!("/// Does all the work.\nmacro_rules! work {{ () => {{\n{body}}} }}");
    for quality in [
        mark(&with(&rule)),
        mark(&with(&format!("const WORK: fn() = || run(\n{{{body}}});").replacen(
            "if ready() {",
            "if ready() {} {",
            1,
        ))),
        mark(&with_body(&format!("run! {{ => \n{body}}}").replacen("step();", "", 1))),
        mark_all(&[
            ("bot.rs", &with_body("include!(\"a.txt\")")),
            ("a.txt", &format!("{{{body}}}")),
        ]),
    ] {
        let says = |text: &str| quality.findings.iter().any(|it| it.message.contains(text));
        assert!(says("is 40 statements") || says("is 41 statements"), "{quality:#?}");
        assert!(says("nested 6 deep"), "{quality:#?}");
    }
    assert_only(&with_body(&format!("start()\n{}", "    .step()\n".repeat(319))), "size", 80.0);
}
