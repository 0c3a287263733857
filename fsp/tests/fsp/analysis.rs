//! Verdicts, their traces, and exports.

use botmark_fsp::{Budget, Extent, Limits, Model, Target};

use super::{build, check};

fn starved(text: &str) -> Vec<String> {
    let sets = check(text).starvation.unwrap().into_iter();
    sets.map(|set| format!("{:?} {:?} {:?}", set.tests, set.trace, set.actions).replace('"', ""))
        .collect()
}

#[test]
fn both_faults_come_with_shortest_traces() {
    let report = check(
        "P = (long -> way -> round -> STOP | h -> short -> STOP | up -> P).
         property Once = (up -> STOP).
         ||C = (P || Once)\\{h}.",
    );
    assert_eq!(report.deadlock.unwrap(), ["h", "short"]);
    let violation = report.violation.unwrap();
    assert_eq!((&*violation.process, violation.trace), ("Once", vec!["up".to_owned(); 2]));
    assert_eq!(report.starvation, None);
}

#[test]
fn ending_is_a_deadlock_only_where_the_product_cannot_terminate() {
    for (text, deadlock) in [
        ("P = (x -> END).", false),
        ("P = END.", true),
        ("P = (x -> END). Q = (x -> Q).", false),
        ("P = (x -> END). Q = (x -> y -> Q).", true),
        ("P = (x -> END). Q = (x -> y -> END) + {z}. R = (z -> R).", false),
    ] {
        assert_eq!(check(text).deadlock.is_some(), deadlock, "{text}");
    }
}

#[test]
fn progress_is_judged_in_each_terminal_set() {
    let fork = "P = (left -> L | wait -> right -> R), L = (x -> y -> L), R = (y.z -> R).";
    assert_eq!(
        starved(fork),
        ["[left, wait, right, y.z] [left] [x, y]", "[x, y] [wait, right] [y.z]"]
    );
    assert_eq!(starved(&format!("{fork} progress Y = y")), ["[Y] [wait, right] [y.z]"]);
    assert_eq!(starved(&format!("{fork} progress Y = if x then y")), [""; 0]);
    assert_eq!(starved("P = (x[0] -> P). progress X[i:0..1] = x[i]"), ["[X.1] [] [x.0]"]);
    assert_eq!(starved("P = (x -> END)."), ["[x] [x] []"]);
}

#[test]
fn a_search_can_stop_at_the_first_fault() {
    let text = "P = (x -> y -> P | jam -> STOP). ||C = [1..40]:P/{jam/[1..40].jam}.";
    let budget = Budget::new(Limits::default());
    let system = Model::parse(text).unwrap().compile(&Target::named("C"), &budget).unwrap();
    let report = system.check(Extent::FirstFault, &budget).unwrap();
    assert!(!report.complete);
    assert_eq!(report.deadlock.unwrap(), ["jam"]);
}

#[test]
fn an_observer_objects_on_a_shortest_run() {
    let lts = build("P = (up -> P | down -> P | h -> up -> P)\\{h}.");
    let level = |level: &u8, label: &str| match label {
        "up" => Some(level + 1).filter(|&level| level < 3),
        _ => Some(0),
    };
    for extent in [Extent::Whole, Extent::FirstFault] {
        let run = lts.observe(0, level, extent, &Budget::new(Limits::default()));
        assert_eq!(run.unwrap().unwrap(), ["up"; 3]);
    }
}

#[test]
fn exports() {
    let lts = build("P = ({x,y} -> END | z -> ERROR).");
    let (mut aut, mut dot) = (Vec::new(), Vec::new());
    lts.write_aut(&mut aut).unwrap();
    lts.write_dot(&mut dot).unwrap();
    let expected =
        "des (0, 4, 3)\n(0, \"x\", 1)\n(0, \"y\", 1)\n(0, \"z\", 2)\n(2, \"ERROR\", 2)\n";
    assert_eq!(String::from_utf8(aut).unwrap(), expected);
    let dot = String::from_utf8(dot).unwrap();
    assert!(dot.contains("0 -> 1 [label=\"x\\ny\"]") && dot.contains("0 -> ERROR"), "{dot}");
}
