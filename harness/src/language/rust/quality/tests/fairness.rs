//! Honest code loses nothing, and each fault costs its own metric alone.

use super::*;
use crate::base::luck::Luck;

#[test]
fn tidy_code_gets_full_marks_in_any_consistent_style() {
    for step in ["    ", "  ", "   ", "\t"] {
        let text = TIDY.replace("    ", step);
        for text in [text.replace('\n', "\r\n"), format!("\u{feff}#!/bin/sh \"\n{text}"), text] {
            let quality = mark(&text);
            assert_eq!((quality.score, quality.findings), (100.0, vec![]));
        }
    }
}

#[test]
fn this_module_is_laid_out_by_rustfmt_and_loses_nothing_for_layout() {
    let texts = [
        include_str!("../layout.rs"),
        include_str!("../commenting.rs"),
        include_str!("../names.rs"),
        include_str!("../tokens.rs"),
        include_str!("../walk/macros.rs"),
        include_str!("../walk/visit.rs"),
    ];
    for text in texts {
        assert_eq!(score(&mark(text), "layout"), 100.0, "{:#?}", mark(text).findings);
    }
}

#[test]
fn each_fault_costs_its_own_metric() {
    let flat = mark(&map_lines(TIDY, |line| line.trim().into()));
    assert_eq!(METRICS.map(|name| score(&flat, name)), [16.0, 56.0, 56.0, 56.0, 56.0, 56.0]);
    assert_only(&TIDY.replace("        tally.visits", "\t\ttally.visits"), "layout", 97.0);
    assert_only(&TIDY.replace("+= 1;\n       ", "+= 1;"), "layout", 94.0);
    assert_only(&with_body(&format!("{}1", "1 + ".repeat(30))), "layout", 94.0);
    assert_only(&with_body("match go() { 1 => a, 2 => b, _ => c }"), "layout", 88.0);
    assert_only(&with_body("if ready() { go(\n    1)\n}"), "layout", 94.0);
    assert_only(&TIDY.replace("target", "Target"), "names", 95.0);
    assert_only(&with_docs(String::new), "commenting", 0.0);
    assert_only(&TIDY[TIDY.find('\n').unwrap()..], "commenting", 90.0);
    assert_only(&TIDY.replace("hurried", "isHurried"), "names", 95.0);
    assert_only(&TIDY.replace("Tally", "tally_data").replace("RICH_LEVEL", "R"), "names", 90.0);
    assert_only(&TIDY.replace("best", "b").replace("target", "value2"), "names", 95.0);
    assert_only(
        &with("fn sum(a: u8, b: u8, c: u8, d: u8, (e, f, g): Three) {}"),
        "parameters",
        80.0,
    );
    assert_only(&with_body(&"step();\n".repeat(30)), "size", 100.0);
    assert_only(&with_body(&"step();\n".repeat(45)), "size", 70.0);
    assert_only(&with_body(&nested_ifs(4)), "nesting", 100.0);
    assert_only(&with_body(&nested_ifs(7)), "nesting", 70.0);
    assert_only(&with_body(&format!("{}1{}", "run(|| ".repeat(7), ")".repeat(7))), "nesting", 80.0);
}

#[test]
fn a_short_name_costs_only_in_a_large_scope() {
    let scope =
        |name: &str, size| with_body(&format!("let {name} = 1;\n{}", "go();\n".repeat(size)));
    assert_only(&scope("q", 6), "names", 100.0);
    assert_only(&scope("q", 7), "names", 95.0);
    assert_only(&scope("i", 18), "names", 100.0);
    assert_only(&scope("i", 19), "names", 95.0);
    assert_only(&scope("id", 25), "names", 100.0);
}

#[test]
fn what_is_idiomatic_or_not_the_students_choice_is_free() {
    for text in [
        with("impl Wide for Explorer {\n    fn f(a: A, b: A, c: A, d: A, e: A, g: A) {}\n}"),
        with("#[cfg(test)]\nmod tests {\n    pub fn foo() {}\n}"),
        with(&format!("const TABLE: [Step; 999] = [\n{}];", "    Step::Left,\n".repeat(999))),
        with_body(&format!("if a {{\n{}}}", "} else if b {\n".repeat(12))),
        with_body(&format!("say(\"{}\"); // {}", "long ".repeat(40), "long ".repeat(40))),
        with_body("let größe = \"two\nlines\";\nlet r#type = [0; 8];"),
        TIDY.replace("Remembers where this generation has been.", "记录这一代走过的节点"),
        with("#[cfg(test)]\npub struct foo;"),
        TIDY.replace("///", "//").replace("//!", "//"),
        with(
            "/// Reads so many bytes.\npub fn read_u16() {}\n/// Reads so many bytes.\npub fn read_u32() {}",
        ),
    ] {
        assert_eq!(mark(&text).findings, []);
    }
}

#[test]
fn misindenting_any_line_costs_layout_alone() {
    let mut luck = Luck::new(1, &["misindent"]);
    let is_plain = |line: &&str| line.ends_with([';', '{']) && !line.contains("struct Tally");
    let candidates: Vec<&str> = TIDY.lines().filter(is_plain).collect();
    for _ in 0..40 {
        let line = candidates[luck.below(candidates.len())];
        let shifted = format!("\n{}{line}\n", " ".repeat(1 + luck.below(7)));
        let quality = mark(&TIDY.replace(&format!("\n{line}\n"), &shifted));
        assert!(quality.findings.iter().all(|finding| finding.metric == "layout"));
        assert_eq!(score(&quality, "layout"), 97.0, "{line}: {quality:#?}");
    }
}

#[test]
fn a_starter_file_earns_and_costs_nothing() {
    let starter = files(&[("bot.rs", &with_docs(String::new)), ("given.rs", "pub fn Foo(){a;b;}")]);
    let marked = |entries| measure(&files(entries), &starter, &Thresholds::default());
    let untouched = marked(&[("bot.rs", TIDY)]);
    assert_eq!((untouched.score, untouched.findings.len()), (0.0, 6));
    let edited = TIDY.replace("80", "90");
    assert_eq!(marked(&[("bot.rs", &edited), ("given.rs", "pub fn Foo(){a;b;}")]).score, 100.0);
    assert_eq!(mark_all(&[]).score, 0.0);
}

#[test]
fn an_included_file_cannot_have_a_header_and_needs_none() {
    let entries = [("bot.rs", &*with("include!(\"more.rs\");")), ("more.rs", "fn idle() {}")];
    assert_eq!(mark_all(&entries).findings, []);
}

#[test]
fn data_files_are_not_judged() {
    let data = [("a.txt", "it's \"open"), ("b.json", "{\n\"if\": 1}"), ("c.md", "fn A(){b;c;}")];
    assert_eq!(mark_all(&[&[("bot.rs", TIDY)], &data[..]].concat()).findings, []);
}
