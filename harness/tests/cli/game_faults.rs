//! Courses' own games that go wrong: bots forfeit, the game's own faults need attention, and
//! `check` finds them first.

use std::fs;

use crate::game::edit;
use crate::support::Scratch;

const REFEREE: &str = "game/private/lib.rs";

/// Each seat in turn names a digit, to which luck is added. The higher sum wins.
const DIGITS: &str = "use botmark_sdk::game::*;
pub struct State(Vec<f64>);
impl Game for State {
    type View = ();
    type Move = u8;
    fn new(_: &Setup, _: &mut Dice) -> Self { Self(Vec::new()) }
    fn turn(&self) -> Turn {
        if self.0.len() == 2 { Turn::Over(self.0.clone()) } else { Turn::Of(self.0.len()) }
    }
    fn view(&self, _: usize) {}
    fn play(&mut self, seat: usize, digit: u8, dice: &mut Dice) -> Result<(), String> {
        if digit > 9 { return Err(\"name one digit\".into()); }
        let bonus = 0.0;
        Ok(self.0.push(f64::from(digit) + dice.fraction() + bonus))
    }
    fn draw(_: &()) -> Picture { Picture::new(1.0, 1.0) }
}";

fn bot(body: &str) -> String {
    format!(
        "use botmark_sdk::game::*;\n#[derive(Default)]\npub struct MyBot;\n\
         impl Player<(), u8> for MyBot {{\nfn choose(&mut self, _: &(), me: &mut Seat) -> u8 {{\n{body}\n}}\n}}\n"
    )
}

fn digits(keys: &str) -> Scratch {
    let course = Scratch::empty();
    let exercise =
        "name = 'digits'\nkind = 'game'\nladder = ['low', 'high']\ngames = 20\nrounds = 12";
    course.write(
        "assignment.toml",
        format!("format = 2\nseed = 7\n[[exercise]]\n{exercise}\n{keys}"),
    );
    course.write("game/brief.md", "Name a digit.");
    course.write("game/public/lib.rs", "pub type View = ();\npub type Move = u8;");
    course.write(REFEREE, DIGITS);
    course.write("game/private/house/low.rs", bot("me.dice().below(4) as u8"));
    course.write("game/private/house/high.rs", bot("4 + me.dice().below(4) as u8"));
    course.write("starter/bot.rs", bot("0"));
    course.write("solution/bot.rs", bot("9"));
    course
}

#[test]
fn each_misbehaving_bot_forfeits_by_name_and_only_in_those_games() {
    let course = digits("");
    let faults = [
        ("illegal-move", "10"),
        ("panicked", "panic!()"),
        ("out-of-fuel", "loop {}"),
        ("out-of-memory", "std::hint::black_box(Vec::<u8>::with_capacity(1 << 30)).len() as u8"),
        ("stack-overflow", "std::hint::black_box([0; 2 << 20])[0]"),
    ];
    for (number, (_, body)) in faults.iter().enumerate() {
        course.hand_in(&format!("u000000{number}"), "bot.rs", bot(body));
    }
    course.hand_in("u0000008", "bot.rs", bot("assert_eq!(me.number(), 0); 9"));
    course.hand_in("u0000009", "bot.rs", bot("while me.fuel_left() > 5000 {} 9"));
    course.run(&["grade"]).exits(0);
    let (results, marks) = (course.results(), course.marks());
    for (number, (name, _)) in faults.iter().enumerate() {
        let case = &results["students"][number]["exercises"][0]["performance"]["cases"][0];
        assert_eq!(case["fault"]["name"], *name);
        assert_eq!(marks[&format!("u000000{number}")]["digits_functionality"], "0.00");
    }
    let half = &results["students"][5]["exercises"][0]["performance"]["cases"][1]["summary"];
    assert!(half.as_str().unwrap().contains("won 10, drew 0, lost 10; forfeited 10"), "{half}");
    assert_eq!(marks["u0000009"]["digits_functionality"], "100.00");
}

#[test]
fn a_games_fuel_is_shared_by_its_moves_and_only_the_house_may_overrun() {
    let course = digits("fuel_per_game = 300_000");
    edit(
        &course,
        REFEREE,
        "self.0.len() == 2 { Turn::Over(self.0.clone())",
        "self.0.len() == 6 { Turn::Over(self.0[4..].into())",
    );
    edit(&course, REFEREE, "Turn::Of(self.0.len())", "Turn::Of(self.0.len() % 2)");
    let spend = "assert!(me.game_fuel_left() < 300_000); for _ in 0..2500 { me.fuel_left(); } 9";
    course.write("work/bot.rs", bot(spend));
    course.write("game/private/house/high.rs", bot(spend));
    course.run(&["test", "work"]).exits(1).says("used up its 300000 fuel for the game");
    course.run(&["test", "solution"]).exits(0).says("high");
}

#[test]
fn a_fault_of_the_referees_needs_attention_and_the_rest_are_marked_as_if_that_work_were_absent() {
    let course = digits("referee_fuel = 1_000_000");
    // The second strikes only where two students meet, which no rung shows.
    let traps = "if digit == 77 { loop {} }
        if digit == 8 && self.0.first().is_some_and(|it| *it >= 9.0) { panic!(\"SECRET\") }
        if digit > 9";
    edit(&course, REFEREE, "if digit > 9", traps);
    for (id, digit) in [("u0000001", "5"), ("u0000002", "9")] {
        course.hand_in(id, "bot.rs", bot(digit));
    }
    course.run(&["grade"]).exits(0);
    let before = course.marks();
    course.hand_in("u0000003", "bot.rs", bot("77"));
    course.hand_in("u0000004", "bot.rs", bot("8"));
    course.run(&["grade"]).exits(1);
    let marks = course.marks();
    assert!(before.iter().all(|(id, row)| marks[id]["total"] == row["total"]));
    for (id, cause) in
        [("u0000003", "`referee_fuel`"), ("u0000004", "of the tournament, the referee failed")]
    {
        assert_eq!((&*marks[id]["status"], &*marks[id]["total"]), ("needs-attention", ""));
        assert!(marks[id]["notes"].contains(cause), "{}", marks[id]["notes"]);
        let feedback = fs::read_to_string(course.path(&format!("reports/feedback/{id}.html")));
        assert!(!feedback.unwrap_or_default().contains("SECRET"));
    }
}

#[test]
fn check_names_each_flaw_of_a_game() {
    let checked = digits("").run(&["check"]).exits(0);
    assert!(!checked.stdout.contains("warning"), "{}", checked.stdout);
    let counter = "static N: std::sync::Mutex<f64> = std::sync::Mutex::new(0.0);
        *N.lock().unwrap() += 1.0; let bonus = *N.lock().unwrap();";
    for (file, old, new, code, words) in [
        (REFEREE, "Turn::Over(self.0.clone())", "Turn::Together(vec![])", 1, "never ends the game"),
        (REFEREE, "let bonus = 0.0;", counter, 1, "does not repeat"),
        (REFEREE, "bonus = 0.0", "bonus = seat as f64 * 2.0", 0, "favours seat 1"),
        (REFEREE, "if digit > 9", "assert!(digit < 99); if digit > 9", 0, "after the move 100"),
        (REFEREE, "new(1.0, 1.0)", "new(0.0, 1.0)", 1, "a picture with no size"),
        (REFEREE, "bonus = 0.0", "bonus = ()", 1, "game/private/lib.rs:14"),
        ("game/private/house/low.rs", "me.dice().below(4)", "10", 1, "the house bot `low` failed"),
        ("assignment.toml", "'low', 'high'", "'high', 'low'", 1, "out of order"),
        ("assignment.toml", "'high'", "'hihg'", 2, "did you mean `high`?"),
        ("game/brief.md", "digit", "{{ digit }}", 1, "cannot fill in game/brief.md"),
    ] {
        let course = digits("max_turns = 50");
        edit(&course, file, old, new);
        course.run(&["check"]).exits(code).says(words);
    }
}
