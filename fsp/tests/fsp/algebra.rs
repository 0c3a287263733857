//! Laws of the algebra, and agreement with a naive checker, on random processes.

use std::collections::BTreeSet;

use botmark_fsp::{Budget, Lts, Model, Target};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{build, check};

/// Up to five states. `h` is hidden.
fn process(name: &'static str, endings: &'static [&'static str]) -> impl Strategy<Value = String> {
    let action = prop::sample::select(&["a", "b", "c", "d", "h"][..]);
    let state = prop::collection::vec((action, 0..5 + endings.len()), 1..4);
    prop::collection::vec(state, 5).prop_map(move |states| {
        let target = |to: usize| if to < 5 { format!("S[{to}]") } else { endings[to - 5].into() };
        let locals = states.iter().enumerate().map(|(from, edges)| {
            let choices: Vec<_> =
                edges.iter().map(|(a, to)| format!("{a} -> {}", target(*to))).collect();
            format!(", S[{from}] = ({})", choices.join(" | "))
        });
        format!("{name} = S[0]{}\\{{h}}.\n", locals.collect::<String>())
    })
}

fn three(endings: &'static [&'static str]) -> impl Strategy<Value = String> {
    (process("P", endings), process("Q", endings), process("R", endings))
        .prop_map(|(p, q, r)| p + &q + &r)
}

/// What does not depend on the order of the search.
fn verdict(text: &str) -> impl PartialEq + std::fmt::Debug + use<> {
    let report = check(text);
    let starved = report.starvation.map(|sets| sets.into_iter().flat_map(|set| set.tests));
    let lengths = (report.deadlock.map(|t| t.len()), report.violation.map(|v| v.trace.len()));
    (report.states, report.transitions, lengths, starved.map(BTreeSet::from_iter))
}

type Edges = Vec<(usize, String, usize)>;

fn edges(lts: &Lts) -> Edges {
    let mut aut = Vec::new();
    lts.write_aut(&mut aut).unwrap();
    let edge = |line: &str| {
        let fields: Vec<&str> = line.trim_matches(['(', ')']).split(", ").collect();
        (fields[0].parse().unwrap(), fields[1].replace('"', ""), fields[2].parse().unwrap())
    };
    String::from_utf8(aut).unwrap().lines().skip(1).map(edge).collect()
}

fn reach(edges: &Edges, from: usize, follows: fn(&str) -> bool) -> BTreeSet<usize> {
    let (mut seen, mut open) = (BTreeSet::new(), vec![from]);
    while let Some(state) = open.pop() {
        if seen.insert(state) {
            open.extend(edges.iter().filter(|e| e.0 == state && follows(&e.1)).map(|e| e.2));
        }
    }
    seen
}

/// The visible traces of up to five actions.
fn traces(text: &str) -> BTreeSet<String> {
    let edges = edges(&build(text));
    let mut found = BTreeSet::from([(String::new(), 0)]);
    for _ in 0..5 {
        for (trace, state) in found.clone() {
            let silently = reach(&edges, state, |label| label == "tau");
            let next = edges.iter().filter(|edge| silently.contains(&edge.0) && edge.1 != "tau");
            found.extend(next.map(|edge| (format!("{trace}{}", edge.1), edge.2)));
        }
    }
    found.into_iter().map(|(trace, _)| trace).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn composition_commutes(text in three(&["STOP", "END", "ERROR"])) {
        let (left, right) = ("||C = (P || Q || R).", "||C = (R || Q || P).");
        prop_assert_eq!(verdict(&(text.clone() + left)), verdict(&(text + right)));
    }

    #[test]
    fn composition_associates(text in three(&["STOP", "ERROR"])) {
        let flat = verdict(&format!("{text} ||C = (P || Q || R)."));
        let left = verdict(&format!("{text} compose ||I = (P || Q). ||C = (I || R)."));
        let right = verdict(&format!("{text} compose ||I = (Q || R). ||C = (P || I)."));
        prop_assert_eq!(&left, &flat);
        prop_assert_eq!(&right, &flat);
    }

    #[test]
    fn one_search_gives_what_two_do(text in three(&["STOP", "END", "ERROR"])) {
        let (text, budget) = (text + "||C = (P || Q || R)\\{a}.", Budget::new(Default::default()));
        let system = Model::parse(&text).unwrap().compile(&Target::named("C"), &budget).unwrap();
        let (report, lts) = system.check_and_build(&budget).unwrap();
        prop_assert_eq!(report, check(&text));
        prop_assert_eq!(format!("{lts:?}"), format!("{:?}", build(&text)));
    }

    #[test]
    fn reducing_keeps_traces(p in process("P", &["STOP", "END"])) {
        let expected = traces(&p);
        for reduced in [format!("minimal {p}"), format!("deterministic {p}"), format!("{p} minimal ||C = P.")] {
            prop_assert_eq!(&traces(&reduced), &expected, "{}", reduced);
        }
    }

    #[test]
    fn minimising_merges_copies_and_is_final(p in process("P", &["STOP"])) {
        let once = build(&format!("minimal {p}"));
        let budget = Budget::new(Default::default());
        prop_assert_eq!(once.minimised(&budget).unwrap().states(), once.states());
        let doubled = build(&format!("{p} Noise = (n -> n -> Noise)\\{{n}}. ||C = (P || Noise)."));
        prop_assert_eq!(doubled.minimised(&budget).unwrap().states(), once.states());
    }

    #[test]
    fn progress_agrees_with_the_definition(p in process("P", &[]), q in process("Q", &[])) {
        let text = format!("{p}{q} ||C = (P || q:Q)/{{a/q.a}}.");
        let lts = build(&text);
        let edges = edges(&lts);
        let reaches: Vec<_> = (0..lts.states()).map(|from| reach(&edges, from, |_| true)).collect();
        let starved = lts.alphabet().iter().filter(|&label| {
            reaches.iter().any(|ahead| !edges.iter().any(|e| ahead.contains(&e.0) && e.1 == *label))
        });
        let found = check(&text).starvation.unwrap().into_iter().flat_map(|set| set.tests);
        prop_assert_eq!(found.collect::<BTreeSet<_>>(), starved.cloned().collect::<BTreeSet<_>>());
    }
}
