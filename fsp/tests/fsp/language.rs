//! What each construct means, LTSA's oddities included.

use super::{build, check};

#[track_caller]
fn sizes(cases: &[(&str, usize, u64)]) {
    for &(text, states, transitions) in cases {
        let (report, lts) = (check(text), build(text));
        assert_eq!((report.states, report.transitions), (states, transitions), "{text}");
        assert_eq!((lts.states(), lts.transitions() as u64), (states, transitions), "{text}");
    }
}

#[track_caller]
fn alphabets(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let mut labels = build(text).alphabet().to_vec();
        labels.sort();
        assert_eq!(labels.join(" "), *expected, "{text}");
    }
}

#[test]
fn expressions() {
    for (expr, value) in [
        ("2+3*4-1", "13"),
        ("20-5-3", "12"),
        ("1|6&3^1", "3"),
        ("1<<2+1", "8"),
        ("1<<33", "2"),
        ("-7/2", "-3"),
        ("-7%2", "-1"),
        ("2147483647+1", "-2147483648"),
        ("(-2147483647-1)/-1", "-2147483648"),
        ("017+0x1f", "46"),
        ("0<-1", "0"),
        ("!(-4)", "1"),
        ("2<3==1&&5", "1"),
        ("'x.y=='x['y]", "1"),
        ("'[3]+1", "4"),
        ("#{x,y[0..2],x}", "4"),
        ("@({x,y,z},1)", "y"),
        ("@({x,y,z},3)", "z"),
    ] {
        assert_eq!(build(&format!("P = ([{expr}] -> P).")).alphabet(), [value], "{expr}");
    }
}

#[test]
fn labels_and_scopes() {
    alphabets(&[
        ("P = (x.[1].y -> x[1]['y] -> P).", "x.1.y"),
        ("set S = {x,y,y.z} P = (S\\{y}.go -> P).", "x.go y.z.go"),
        ("P = (x[i:0..1][i+1] -> P).", "x.0.1 x.1.2"),
        ("P = ([v:{[1..2]}] -> y[v*2] -> P).", "1 2 y.2 y.4"),
        ("P = ({x[i:0..1].y[i]} -> z[i:5..5] -> P).", "x.0.y.0 x.1.y.1 z.5"),
        ("const N = 1 P(N=N+1) = (x[N] -> P).", "x.2"),
        ("P = (x[Late] -> P). const Late = 7", "x.7"),
        ("range Unused = 3..1 P = (when 0 x -> P), Q = (y -> Q) + {z}.", "y z"),
        ("P = Q['x][1], Q.x[i:1..1] = (go[i] -> P).", "go.1"),
        ("P(N=0) = (x[N] -> P). ||C = p[i:1..2]:P(i).", "p.1.x.1 p.2.x.2"),
        ("P = (x -> P). ||C = {m,n}::k:P/{y/m.k}.", "n.k.x y.x"),
        ("P = (x -> x.y.z -> xy -> P)/{m/x, n/x.y, unused/q}.", "m n.z xy"),
        ("P = (x[0..1] -> P)/{forall [i:0..1] {y[1-i].z/x[i]}}.", "y.0.z y.1.z"),
        ("P = (x.y -> xy -> z -> P)\\{x}.", "xy z"),
        ("P = (x.y -> xy -> z -> P)@{x}.", "x.y"),
        ("Nothing = END + {x}. P = (y -> Nothing;P). ||C = P.", "y"),
    ]);
}

#[test]
fn primitive_processes() {
    sizes(&[
        ("P = (x[0..2] -> y -> P).", 4, 6),
        ("P = (x -> y -> P | x -> y -> P | z -> P | z -> P).", 3, 5),
        ("P = (x -> STOP | y -> STOP | z -> (when 0 x -> P)).", 3, 3),
        ("P = (x -> if 0 then P | y -> STOP).", 2, 2),
        ("P = (x -> Q | y -> R), Q = R, R = Q.", 2, 2),
        ("P = Misspelt.", 1, 1),
        ("S(N=1) = (x[N] -> END). P = S(2);S;P. ||C = P.", 2, 2),
        ("S = (x -> END). P = ({y,z} -> S;END). ||C = P.", 4, 4),
        ("S = (x -> END). ||Both = (m:S || n:S). P = Both;STOP. ||C = P.", 4, 4),
        ("P = (x -> P). Q = (y -> z -> Q).", 2, 4),
    ]);
}

#[test]
fn composition() {
    let pair = "P = (x -> STOP). Q = (y -> STOP). ||G = (P || Q).";
    sizes(&[
        (&format!("{pair} ||C = (G || (P || Q)/{{z/x, z/y}})."), 8, 12),
        (&format!("{pair} ||C = G/{{z/x, z/y}}."), 4, 4),
        (&format!("{pair} ||C = (k:G)/{{z/k.x, z/k.y}}."), 4, 4),
        (&format!("{pair} ||C = G << {{x}}."), 3, 2),
        (&format!("{pair} ||C = G >> {{x}}."), 3, 2),
        ("P = (x -> STOP). ||C(N=3) = if N > 0 then ([N]:P || C(N-1)).", 8, 12),
        ("P = (x -> y -> P | x -> z -> P). ||C = (m:P || n:P)/{x/{m,n}.x}.", 9, 16),
        ("P = (h -> P)\\{h}. ||C = (P || P).", 1, 1),
        ("P = (x -> END). Q = (x -> Q | x -> STOP). ||C = (P || Q).", 2, 1),
        ("P = (x -> y -> P). ||C = forall [i:0..99] P.", 2, 2),
        ("||C = ().", 1, 0),
    ]);
}

#[test]
fn modifiers() {
    let choice = "P = (x -> (h -> y -> P | h -> z -> P))\\{h}.";
    sizes(&[
        ("property P = (x -> y -> END).", 3, 6),
        (&format!("minimal {choice}"), 4, 5),
        (&format!("{choice} minimal ||C = P."), 3, 4),
        (&format!("deterministic {choice}"), 2, 3),
        (&format!("{choice} property ||C = P."), 2, 6),
        ("minimal P = (x -> h -> END | y -> END | z -> STOP)\\{h}.", 3, 3),
        ("minimal P = (h -> h -> P)\\{h}.", 1, 0),
        ("minimal P = (x -> ERROR | y -> STOP).", 2, 2),
        ("deterministic P = (x -> x -> P).", 2, 2),
        ("deterministic P = (x -> ERROR | x -> y -> P).", 1, 1),
    ]);
}

#[test]
fn declarations_for_other_tools_are_skipped() {
    let text = r#"
        range R = 0..1
        menu M = {x}
        animation A = "a.xml" target P compose {B/{m/n} || D} actions {x/y} controls {y/x}
        fluent F[i:R] = <x[i], {y,z}> initially 1
        assert Always = forall [i:R] []<>(F[i] -> X !y U rigid(i > 0))
        assert Plain = [] x[0]
        constraint K(N=1) = !F[N] + {z}
        import I = "i.aut"
        ||C = P.
        P = (x -> P).
        /* never closed"#;
    assert_eq!(
        botmark_fsp::Model::parse(text).unwrap().names(botmark_fsp::Role::Skipped).count(),
        7
    );
    assert_eq!(check(text).states, 1);
}
