use std::path::PathBuf;

use super::event::{Action, Event};
use super::*;
use crate::base::defaults::Defaults;
use crate::language::fsp;
use crate::language::quality::Thresholds;

const STARTER: &str = include_str!("../../../templates/maze/starter/ltsa/bots.ltsa");
const SOLUTION: &str = include_str!("../../../templates/maze/solution/ltsa/bots.ltsa");
const NODE: &str = "Node(N=0) = (offer[N] -> offer[N] -> respond[N] -> respond[N] -> Node).";
const GRAPH: &str = "||Graph = (Bots:Bot || forall [n:Nodes] Bots::Node(n)).";

/// The starter's constants, sets and bot, and then `own`.
fn model(own: &str) -> String {
    format!("{}{own}", STARTER.split_once("// To do").unwrap().0)
}

fn mark(own: &str) -> Performance {
    compile(&model(own)).unwrap();
    exercise().mark(&model(own)).unwrap()
}

fn failed(performance: &Performance) -> String {
    let failed = performance.cases.iter().filter(|case| case.score == Some(0.0));
    failed.map(|case| &*case.name).collect::<Vec<_>>().join(" ")
}

#[test]
fn labels_are_read_in_any_order() {
    let event = Some(Event { bot: 2, action: Action::Respond, node: 1 });
    for label in ["b.2.respond.1", "node.1.b.2.response", "1.respond.bot.2"] {
        assert_eq!(Event::of(label), event, "{label}");
    }
    for label in ["respond.1", "b.2.respond", "b.2.b.3.offer.1", "b.2.offer.exit.1", "tau"] {
        assert_eq!(Event::of(label), None, "{label}");
    }
}

#[test]
fn sound_models_get_full_marks_whatever_their_style() {
    let any_order = "range Id = 0..MaxBot
        Seat(I=0, N=0) = (b[I].offer[N] -> {pair[N][I].{[Id]}\\{[I]}, pair[N].{[Id]}\\{[I]}[I]}
                          -> b[I].respond[N] -> Seat).
        ||World = (Bots:Bot || forall [i:Id][n:Nodes] Seat(i, n)).";
    let node_first =
        "Stall = (Bots.offer -> Bots.offer -> Bots.response -> Bots.response -> Stall).
        ||Graph = (Bots:Bot/{forall [n:Nodes][x:Bots] {at[n][x].offer/[x].offer[n],
            at[n][x].response/[x].respond[n]}} || at[Nodes]:Stall) @ {b[0]}.";
    let with_a_test = format!(
        "{NODE} {GRAPH} property Never = STOP + {{b[0].exit[0]}}. ||Try = (Graph || Never)."
    );
    for own in [any_order, node_first, &with_a_test] {
        let marked = mark(own);
        assert_eq!(
            (failed(&marked), marked.absolute, marked.attention),
            (String::new(), Some(100.0), None),
            "{own}"
        );
    }
}

#[test]
fn each_mistake_fails_its_own_checks() {
    let tally = "Node(N=0) = T[0][0], T[odd:0..1][due:0..6] =
        (offer[N] -> T[1-odd][due+2*odd] | when (due > 0) respond[N] -> T[odd][due-1]).";
    let lock = "Node = (offer[n:Nodes] -> offer[n] -> respond[n] -> respond[n] -> Node).";
    let fussy = "property Tire = T[0], T[i:0..3] = (when (i < 3) b[1].offer[0] -> T[i+1]).";
    for (own, checks) in [
        // A latecomer can take the answer that was due to another.
        (format!("{tally} {GRAPH}"), "pairing"),
        (format!("{lock} ||Graph = (Bots:Bot || Bots::Node)."), "deadlock independence progress"),
        (
            format!(
                "{NODE} {fussy} ||Graph = (Bots:Bot || Tire || forall [n:Nodes] Bots::Node(n))."
            ),
            "safe progress",
        ),
        (
            format!("{NODE} ||Graph = (Bots:Bot || forall [n:0..2] Bots::Node(n))."),
            "actions deadlock",
        ),
        (
            format!(
                "{NODE} ||All = (Bots:Bot || forall [n:Nodes] Bots::Node(n)).
            ||Graph = All/{{forall [x:Bots] {{[x].exit/[x].enter, [x].enter/[x].exit}}}}."
            ),
            "cycle",
        ),
    ] {
        let marked = mark(&own);
        assert_eq!(failed(&marked), checks, "{own}");
        assert!(marked.absolute.unwrap() < 90.0 && marked.attention.is_none(), "{own}");
    }
}

/// A node that takes offers from `bots`, answers the first, and then does `rest`.
fn indexed_node(bots: &str, rest: &str) -> String {
    format!(
        "Node(N=0) = (b[i:{bots}].offer[N] -> b[j:{bots}].offer[N] -> b[i].respond[N] -> {rest}).
        ||Graph = (Bots:Bot || forall [n:Nodes] Node(n))."
    )
}

#[test]
fn a_node_must_answer_both_and_go_on_dealing() {
    for (rest, checks, score) in [
        ("b[j].respond[N] -> Node", "", 100.0),
        ("Node", "actions pairing deadlock partners progress", 16.5),
        ("if (j == 2) then Node else (b[j].respond[N] -> Node)", "pairing deadlock progress", 27.5),
        ("b[j].respond[N] -> STOP", "deadlock progress", 39.0),
    ] {
        let marked = mark(&indexed_node("0..MaxBot", rest));
        assert_eq!((&*failed(&marked), marked.absolute), (checks, Some(score)), "{rest}");
    }
}

#[test]
fn a_model_that_is_right_for_one_number_of_bots_earns_part_of_the_mark() {
    for (bots, score) in [("0..1", 44.5), ("0..2", 44.5), ("0..3", 78.0)] {
        let marked = mark(&indexed_node(bots, "b[j].respond[N] -> Node"));
        assert_eq!(marked.absolute, Some(score), "{bots}");
        assert!(marked.faults().any(|fault| fault.hint.contains("derive every range")));
    }
}

#[test]
fn the_condition_is_marked_against_the_students_own_model_and_kept_from_the_self_test() {
    let sound = format!("{NODE} {GRAPH}");
    let lock = "Node = (offer[n:Nodes] -> offer[n] -> respond[n] -> respond[n] -> Node).
        ||Graph = (Bots:Bot || Bots::Node).";
    let mut practice = std::collections::BTreeSet::new();
    for (own, statement, score) in [
        (&*sound, "const CanDeadlock = (MaxBot <= MaxNode)", 100.0),
        (&sound, "const CAN_DEADLOCK = MaxNode / (MaxBot + 1) + (MaxBot == MaxNode)", 100.0),
        (&sound, "const CanDeadlock = (MaxBot < MaxNode)", 0.0),
        (&sound, "const CanDeadlock = 0", 0.0),
        (&sound, "const CanDeadlock = 'never", 0.0),
        (&sound, "// const CanDeadlock = (MaxBot <= MaxNode)", 0.0),
        (lock, "const CanDeadlock = (MaxNode > 0)", 100.0),
        (lock, "const CanDeadlock = (MaxBot <= MaxNode)", 0.0),
        ("||Graph = Bots:Bot.", "const CanDeadlock = 0", 25.0),
    ] {
        let asked = ProcessModel { condition: 20, ..exercise() };
        let mut marked = asked.mark(&model(&format!("{own}\n{statement}\n"))).unwrap();
        assert_eq!(marked.cases[8].score, Some(score), "{statement}");
        if own == sound {
            assert_eq!(marked.absolute, Some(80.0 + score / 5.0));
            asked.withhold(&mut marked);
            assert_eq!(marked.absolute, Some(100.0));
            practice.insert(serde_json::to_string(&(&marked.cases, &marked.detail)).unwrap());
        }
    }
    assert_eq!(practice.len(), 2, "one for a statement and one for none: {practice:#?}");
}

#[test]
fn a_bot_keeps_to_its_cycle_only_if_the_whole_system_does() {
    let graph = |more: &str| format!("{NODE} {more} {}", GRAPH.replace("(Bots", "(More || Bots"));
    // It knows all of bot 0's actions and allows any order, but the bot itself does not.
    let lax = "More = (b[0].{enter, offer, respond, exit, select}[Nodes] -> More).";
    assert_eq!(failed(&mark(&graph(lax))), "");
    // The bot's own process is sound, but does not know this spelling.
    assert_eq!(failed(&mark(&graph("More = (bot[0].exit[0] -> STOP)."))), "cycle");
}

#[test]
fn doing_nothing_earns_little() {
    assert_eq!(mark("||Graph = Bots:Bot.").absolute, Some(16.5));
    let mute = "Node = STOP + {Bots.{offer, respond}[Nodes]}. ||Graph = (Bots:Bot || Node).";
    assert_eq!(mark(mute).absolute, Some(5.5));
}

#[test]
fn a_failure_is_told_in_bots_and_nodes_but_where_deadlock_belongs_is_not() {
    let marked = mark(&format!("Node(N=0) = (offer[N] -> respond[N] -> Node). {GRAPH}"));
    let case = |name: &str| marked.cases.iter().find(|case| case.name == name).unwrap();
    let told = case("pairing").evidence.clone().unwrap();
    assert!(told.ends_with("   3  bot 0 is answered at node 0   b.0.respond.0"), "{told}");
    assert_eq!(case("deadlock").evidence, None);
    assert!(!serde_json::to_string(&case("deadlock").fault).unwrap().contains(char::is_numeric));
    assert!(
        marked.tables.iter().all(|table| table.audience == crate::results::Audience::Instructor)
    );
    assert_eq!(marked.tables[0].rows[1], ["2 bots", "none", "none (wrong)", "none (wrong)"]);
}

#[test]
fn what_cannot_be_judged_goes_to_the_instructor() {
    let renamed = mark(&format!(
        "{NODE} ||Graph = (p[0..MaxBot]:Bot || forall [n:Nodes] p[0..MaxBot]::Node(n))."
    ));
    assert!(renamed.attention.unwrap().contains("b[bot].enter[node]"));
    let fixed = model(&format!("{NODE} {GRAPH}")).replace("MaxBot", "Last");
    assert!(exercise().mark(&fixed).unwrap().attention.unwrap().contains("MaxBot"));
}

#[test]
fn a_size_that_is_too_large_needs_the_instructor_only_if_the_rest_is_sound() {
    let swell =
        "Flip = (on -> off -> Flip). ||Swell = if (MaxBot == 2 && MaxNode == 0) then [1..21]:Flip.";
    let graph = GRAPH.replace("(Bots:Bot", "(Swell || Bots:Bot");
    let sound = mark(&format!("{NODE} {swell} {graph}"));
    assert!(sound.attention.unwrap().contains("too large to check with 3 bots and 1 node"));
    let wrong = mark(&format!("Node(N=0) = (offer[N] -> respond[N] -> Node). {swell} {graph}"));
    assert_eq!((failed(&wrong), wrong.attention), ("pairing deadlock partners".to_owned(), None));
}

#[test]
fn a_model_that_cannot_be_built_is_refused() {
    for (own, cause) in [
        (NODE, "no composite"),
        ("||Graph = (Bots:Bot || Nod).", "no process `Nod`"),
        ("||Graph(N=0) = Graph(N+1).", "nested more than"),
    ] {
        assert!(compile(&model(own)).unwrap_err().cause.contains(cause), "{own}");
    }
}

fn scores(text: &str) -> Vec<f64> {
    let quality = fsp::quality::measure("m", text, STARTER, &Thresholds::default());
    quality.metrics.iter().map(|metric| metric.score).collect()
}

#[test]
fn quality_rewards_what_helps_a_reader() {
    assert_eq!(scores(SOLUTION), [100.0; 3]);
    assert_eq!(scores(&SOLUTION.replace("Deadlock", "It")), [100.0; 3]);
    assert_eq!(
        scores(&SOLUTION.replace("Waiting", "W").replace("Paired", "Foo")),
        [100.0, 100.0, 60.0]
    );
    assert_eq!(
        scores(&model("Hub = (a ->\nb -> Hub). Inn = STOP.\n  ||Graph = Hub.")),
        [70.0, 0.0, 100.0]
    );
}

#[test]
fn a_table_of_findings_is_not_commented_out_code() {
    let table = "// MaxBot=1, MaxNode=1 -> deadlock, with each waiting alone";
    let own = format!("// Pairs two offers.\n{NODE}\n// Bots beside nodes.\n{GRAPH}\n{table}");
    assert_eq!(scores(&model(&own))[1], 100.0);
}

#[test]
fn padding_and_the_starters_comments_earn_nothing() {
    let padded = format!("// The node.\n{NODE}\n// Old = (a -> Old).\n{GRAPH} // deadlock");
    assert_eq!(scores(&model(&padded))[1], 0.0);
    assert_eq!(scores(&STARTER.replace("STOP", "(offer -> Node)"))[1], 0.0);
    let twice = format!("// Pairs two offers.\n{NODE}\n// Pairs two offers.\n{GRAPH}");
    assert_eq!(scores(&model(&twice))[1], 50.0);
}

#[test]
#[ignore = "needs BOTMARK_TEST_DATA"]
fn the_studied_models_fail_the_same_checks_at_each_size() {
    let folder = PathBuf::from(std::env::var_os("BOTMARK_TEST_DATA").unwrap()).join("fsp/bots");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 96);
    for rows in rows.chunks(12) {
        let (name, weights) = (rows[0][0], exercise().checks);
        let text = std::fs::read_to_string(folder.join(name)).unwrap();
        if rows[0][10] == "C1" {
            assert!(compile(&text).unwrap_err().cause.contains("full stop"));
            continue;
        }
        let assessment = Assessment::best(&Model::parse(&text).unwrap(), &weights).unwrap();
        assert_eq!(assessment.trials.len(), 12);
        for (trial, row) in assessment.trials.iter().zip(rows) {
            // The table's script does not ask that both partners be answered.
            let is_tabled =
                |failure: &trial::Failure| failure.sign != Some(trial::Sign::HalfAnswers);
            let failed =
                (1..).zip(Check::ALL).filter(|(_, it)| trial.failure(*it).is_some_and(is_tabled));
            let failed: Vec<String> = failed.map(|(number, _)| format!("C{number}")).collect();
            // The table's script stops a run at an unpaired answer, and so misses later overlaps.
            let expected = row[10].replace("none", "").replace("C4,C6,C7", "C4,C6");
            assert_eq!(failed.join(","), expected, "{name} with {}", trial.size);
        }
        let score = assessment.score(&weights);
        assert!(if name.starts_with("correct") { score == 100.0 } else { score < 90.0 }, "{name}");
    }
}

fn exercise() -> ProcessModel {
    Defaults::untouched("model")
}
