//! No text overflows the stack or causes a panic.

use super::*;
use crate::base::luck::Luck;

/// The start of a statement, what repeats before its middle, the middle, and what repeats after.
const CHAINS: &[[&str; 4]] = &[
    ["", "(", "1", ")"],
    ["", "{", "1", "}"],
    ["", "m![", "1", "]"],
    ["", "mod a {", "", "}"],
    ["", "-", "1", ""],
    ["", "!", "1", ""],
    ["", "*", "a", ""],
    ["", "&", "1", ""],
    ["", "|| ", "1", ""],
    ["", "|a, b| ", "1", ""],
    ["", "|a, b|", "1", ""],
    ["", "move |a: A<B>, b,| ", "1", ""],
    ["", "#[a] |a, b| ", "1", ""],
    ["", "break 'a |a, b| ", "1", ""],
    ["", "return ", "1", ""],
    ["", ".. ", "1", ""],
    ["", "a = ", "1", ""],
    ["", "a = {} = ", "1", ""],
    ["", "if a {} else ", "{}", ""],
    ["", "if ", "a", " {} else {}"],
    ["", "match ", "a", " {}"],
    ["", "for A {} in ", "a", " {}"],
    ["", "", "1", " + 1"],
    ["", "", "1", " + {1} as u8"],
    ["", "", "a", ".b::<A, B>()"],
    ["", "", "a", "?"],
    ["", "", "a", "()"],
    ["", "", "a", "[0]"],
    ["", "", "a", ".0"],
    ["", "", "a", " as u8"],
    ["let a: ", "A<", "B", ">"],
    ["let a: ", "A<fn() -> B, ", "B", ", C>"],
    ["let a: ", "<", "A", ">::B"],
    ["let a: ", "&", "A", ""],
    ["let a: ", "fn() -> ", "A", ""],
    ["let a: ", "impl Fn() -> ", "A", ""],
    ["let ", "a @ ", "b", ""],
    ["let ", "&", "b", ""],
    ["use ", "a::", "b", ""],
];

fn chain([start, before, middle, after]: [&str; 4], links: usize) -> String {
    format!("fn go() {{\n{start}{}{middle}{};\n}}", before.repeat(links), after.repeat(links))
}

#[test]
fn every_kind_of_chain_is_refused_or_else_survived() {
    for &shape in CHAINS {
        let refusal = check_depth("bot.rs", &chain(shape, 4100)).expect_err(shape[1]);
        assert_eq!((refusal.file.as_str(), refusal.line), ("bot.rs", 2));
        let mut longest = 0;
        for step in (4..12).rev().map(|power| 1 << power) {
            longest += step * usize::from(check_depth("", &chain(shape, longest + step)).is_ok());
        }
        assert!(longest >= 100, "{shape:?}");
        assert!(mark(&chain(shape, longest)).score < 100.0);
    }
}

#[test]
fn chains_add_up_across_brackets() {
    let text = chain(["", "(", "1", &format!("{})", "+1".repeat(100))], 100);
    assert!(check_depth("", &text).is_err());
}

#[test]
fn a_huge_number_is_refused_and_a_huge_name_is_clipped() {
    assert!(check_depth("", &"9".repeat(1001)).unwrap_err().message.contains("1000 digits"));
    let quality = mark(&with_body(&nested_ifs(6)).replace("extra", &"extra".repeat(1000)));
    assert_eq!(score(&quality, "nesting"), 80.0, "{quality:#?}");
    assert!(quality.findings.iter().all(|finding| finding.message.len() < 200));
}

#[test]
fn a_first_line_that_does_not_lex_hides_nothing() {
    for preamble in ["#!\"\n", "\u{feff}#! /* [ */ (\n"] {
        let text = preamble.to_owned() + &chain(["", "-", "1", ""], 5000);
        assert!(check_depth("", &text).is_err());
        assert!(with_syntax(&text, |_| ()).is_err());
        assert_eq!(mark(&text).score, 0.0);
    }
}

#[test]
fn long_flat_code_and_text_that_does_not_lex_are_accepted() {
    for element in [
        "-1, ",
        "A | B => 1, ",
        "1 << 2, ",
        "a | b, ",
        "go(); ",
        "fn a() {} ",
        "/// a\n",
        "A<B>, ",
        "1 => {} ",
    ] {
        assert_eq!(check_depth("", &format!("{{{}}}", element.repeat(4100))), Ok(()), "{element}");
    }
    assert_eq!(check_depth("", &"(".repeat(100_000)), Ok(()));
    assert_eq!(with_syntax("fn (", |file| file.is_err()), Ok(true));
    assert_eq!(with_syntax(TIDY, |file| file.unwrap().items.len()), Ok(7));
}

#[test]
fn the_callers_stack_may_be_small() {
    let deep = chain(["", "(", "1", ")"], 50_000);
    let work = move || (mark(&deep).score, same_tokens(&deep, &deep), mark(TIDY).score);
    let thread = std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap();
    assert_eq!(thread.join().unwrap(), (0.0, true, 100.0));
}

#[test]
fn mangled_source_gets_a_score_and_a_finding_for_each_loss() {
    let scraps: Vec<&str> =
        "$ $a $(a),* m!{} é \"é\n\" /*é*/ /**é*/ //!é\n #! 'a r#fn \t \r \u{200e} \
        (/*ERROR*/) || => ; , < fn let macro_rules!m{()=>{$}}"
            .split(' ')
            .collect();
    let mut luck = Luck::new(4, &["mangle"]);
    for _ in 0..300 {
        let mut pieces: Vec<&str> = TIDY.split_inclusive([' ', '\n']).collect();
        for _ in 0..=luck.below(4) {
            pieces.insert(luck.below(pieces.len()), scraps[luck.below(scraps.len())]);
        }
        let quality = mark(&pieces.concat());
        for metric in &quality.metrics {
            assert!((0.0..=100.0).contains(&metric.score));
            let explained = quality.findings.iter().any(|finding| finding.metric == metric.name);
            assert_eq!(explained, metric.score < 100.0);
        }
    }
}
