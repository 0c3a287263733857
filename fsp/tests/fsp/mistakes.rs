//! Each mistake is refused at its place, with its fix.

use botmark_fsp::{ErrorKind, Limits};

use super::check_within;

/// Each case is a text, the part of it to be underlined, and part of the fix.
#[track_caller]
fn refused(cases: &[(&str, &str, &str)]) {
    for (text, place, fix) in cases {
        let error = check_within(text, Limits::default()).expect_err(text);
        let span = error.note.span.expect(text);
        assert_eq!(error.kind, ErrorKind::Invalid, "{text}");
        assert_eq!(&text[span.start..span.end], *place, "{text}: {error:?}");
        assert!(error.note.fix.contains(fix), "{text}: {error:?}");
    }
}

#[test]
fn syntax_that_looks_legal() {
    refused(&[
        ("P = (x.1 -> P).", "1", "`[1]`"),
        ("const N = 1 P = (x.N -> P).", "N", "`[N]`"),
        ("P = (x[1]y -> P).", "y", "`].y`"),
        ("P = x -> P.", "x", "P = (a -> P)."),
        ("P = (x -> (P)).", "P", "drop the parentheses"),
        ("P = (x -> (if 1 then P)).", "if", "drop the parentheses"),
        ("P = (x -> when 1 y -> P).", "when", "(when"),
        ("||C = P || Q.", "||", "(P || Q)"),
        ("||C = x:y:P.", "y", "x.y:P"),
        ("||C = P/{x/y}/{z/x}.", "/", "merge them"),
        ("||C = (P\\{x} || Q).", "\\", "move it to the end"),
        ("||C = (P << {x} || Q).", "<<", "move it to the end"),
        ("P = (x -> P) << {x}.", "<<", "add a composite"),
        ("set A = {x} set B = A", "A", "{A}"),
        ("P[i:0..1] = STOP.", "[", "P = P[0],"),
        ("P(N=1) = (x -> P(2)).", "P(2)", "local process"),
        ("P = (x -> Q[0..1]).", "0", "let an action choose"),
        ("const N = 1.", ".", "delete it"),
        ("progress G = {x}.\nP = STOP.", ".", "delete it"),
        ("const C = 1 < 2", "<", "parentheses"),
        ("P = (x -> P)\n\n||C = P.", ")", "add `.`"),
        ("||C = P\n||D = P.", "P", "add `.`"),
        ("P = (when (1 = 1) x -> P).", "=", "`==`"),
        ("P = (x -> target -> P).", "target", "another name"),
        ("P = (tau -> P).", "tau", "another name"),
        ("P = ({x,} -> P).", "}", "comma"),
        ("P = (x\u{a0}-> P).", "\u{a0}", "ordinary space"),
        ("P = (x → P).", "→", "`->`"),
        ("const N = 08", "08", "octal"),
        ("const N = 2147483648", "2147483648", "2147483647"),
        ("const N = - -1", "-", "parentheses"),
        ("property minimal P = STOP.", "minimal", "order"),
        ("P = STOP, END = STOP.", "END", "another name"),
        ("P = STOP. P = STOP.", "P", "rename"),
    ]);
}

#[test]
fn mistakes_of_meaning() {
    refused(&[
        ("const MaxBot = 1 P = (x[Maxbot] -> P).", "Maxbot", "`MaxBot`"),
        ("Node = STOP. ||C = NODE.", "NODE", "`Node`"),
        ("const A = B const B = 1 P = STOP.", "B", "declare it above"),
        ("P(A=1, B=A) = STOP.", "A", "declare it above"),
        ("P = (x[i] -> P).", "i", "bind it"),
        ("P = (x[i:0..1] -> y[i:0..1] -> P).", "i", "`[i]`"),
        ("P = (x[i:0..1][j:0..i] -> P).", "i", "earlier action"),
        ("set S = {x[i:0..1][i]} P = STOP.", "i", "list the members"),
        ("P = (x[2..1] -> P).", "2..1", "bounds"),
        ("P = (when (0 && 1/0) x -> P).", "1/0", "both sides"),
        ("P = (x[v:{y}] -> z[v+1] -> P).", "v+1", "bind a number"),
        ("P = Q[0], Q[0..1] = STOP, Q[1] = STOP.", "Q", "overlap"),
        ("P(N=1) = STOP. ||C = P(1,2).", "P", "all of its arguments"),
        ("property P = (x -> P), Q = (x -> P | x -> Q).", "P", "one outcome"),
        ("S = (x -> S). P = S;END. ||C = P.", "S", "`END`"),
        ("P = (x -> P;END).", "P", "local process"),
        ("||C = (C).", "C", "smaller arguments"),
    ]);
}

#[test]
fn an_error_underlines_its_place() {
    let text = "// é\nP = (go.1 -> P).";
    let shown =
        check_within(text, Limits::default()).unwrap_err().note.render("error", "m.lts", text);
    assert!(
        shown.contains("m.lts:2:9") && shown.contains("(go.1 -> P).\n  |         ^\n"),
        "{shown}"
    );
}
