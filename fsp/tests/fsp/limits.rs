//! No text can overflow the stack, fill the memory or run for ever.

use botmark_fsp::{ErrorKind, Limits};

use super::check_within;

const SMALL: Limits = Limits { states: 20_000, memory: 32 << 20, steps: 5_000_000 };
/// The smallest that a main thread has, on Windows.
const STACK: usize = 1 << 20;

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK).spawn(test).unwrap().join().unwrap();
}

#[track_caller]
fn too_large(text: &str, cause: &str) {
    let error = check_within(text, SMALL).expect_err(cause);
    assert_eq!(error.kind, ErrorKind::TooLarge, "{error}");
    assert!(error.note.cause.contains(cause), "{text:.80}: {error}");
}

#[test]
fn deep_nesting_is_refused() {
    on_small_stack(|| {
        for (start, opener) in [
            ("const N = ", "("),
            ("const N = ", "#["),
            ("const N = ", "@({["),
            ("set S = ", "{"),
            ("P = ", "(x -> "),
            ("P = ", "if 1 then "),
            ("||C = ", "("),
            ("||C = ", "forall [1] "),
            ("||C = P/{", "forall [1] {"),
        ] {
            too_large(&format!("{start}{}", opener.repeat(50_000)), "nested more than 200");
        }
    });
}

#[test]
fn endless_recursion_is_refused_even_with_a_deep_expression_at_the_bottom() {
    on_small_stack(|| {
        let deep = format!("{}N{}", "#[".repeat(190), "]".repeat(190));
        too_large(&format!("||C(N=0) = C(N+{deep})."), "nested more than 600");
        let chain = (0..2000).map(|n| format!("P{n}(N=0) = (x -> P{}({deep});END).", n + 1));
        too_large(&format!("{} ||C = P0.", chain.take(900).collect::<String>()), "nested");
    });
}

#[test]
fn long_flat_texts_are_fine() {
    on_small_stack(|| {
        let text = format!("P = ({} y[{}1] -> P).", "x -> ".repeat(9000), "1+".repeat(100_000));
        assert_eq!(check_within(&text, SMALL).unwrap().states, 9001);
        let aliases = "P = Q[0], Q[i:0..9000] = Q[i+1], Q[9001] = (x -> P).";
        assert_eq!(check_within(aliases, SMALL).unwrap().states, 1);
    });
}

#[test]
fn blow_ups_are_refused() {
    let flip = "P = (x -> y -> P).";
    let doubling: String = (0..40).map(|n| format!("set S{} = {{S{n}.S{n}}} ", n + 1)).collect();
    let guess =
        "deterministic P = ({x,y} -> P | x -> Q[0]), Q[i:0..30] = ({x,y} -> Q[i+1]), Q[31] = STOP.";
    too_large("P = (x[0..2147483647] -> P).", "values in this range");
    too_large("P = (x[0..9999][0..9999] -> P).", "actions in this label");
    too_large(&format!("set S0 = {{x}} {doubling}"), "letters in one label");
    too_large(&format!("P = ({} P).", "{x,y} -> ".repeat(64)), "20000 states");
    too_large(&format!("{flip} ||C = [1..64]:P."), "20000 states");
    too_large(&format!("{flip} ||C = forall [1..20000] P."), "processes in parallel");
    too_large(&format!("{flip} ||C(N=60) = if N then (C(N-1) || C(N-1)) else P."), "in parallel");
    too_large("P = (x -> P | x -> STOP). ||C = forall [1..60] P.", "from one state");
    too_large("||C = forall [1..9999] forall [1..9999] forall [1..9999] ().", "32 MiB");
    too_large("property P = Q[0], Q[i:0..4000] = (x[i] -> Q[i+1]).", "steps of work");
    too_large("minimal P = Q[0], Q[i:0..9000] = (x -> Q[i+1]).", "steps of work");
    let dotted = "x.".repeat(400);
    too_large(&format!("P = ({dotted}[0..999] -> P)\\{{y}}."), "steps of work");
    let nothing = format!("{{x}}\\{{x}}{}", ".x".repeat(100_000));
    too_large(&format!("P = Q[0], Q[0..999] = ({nothing} -> P)."), "steps of work");
    too_large(guess, "more than");
    too_large(&" ".repeat(2 << 20), "longer than");
}
